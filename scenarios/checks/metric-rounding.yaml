# The hardware gives a metric as a share of all slots, so its ten vanish among those of the skid.
about: A sample reads a topdown metric long after its period ended.
cpu: sapphirerapids
hardware: {pmi-skid: 1000}
golden: false

events:
  slots: {event: "cpu/slots/u"}
  metric: {event: "cpu/topdown-br-mispredict/u", group: slots}
  A: {event: "branches:u", period: 100, sample: [read], group: slots}

steps:
  - count: {metric: 10}
  - count: {A: 1200}

cases:
  # The work asks for six slots in each cycle, and there are five.
  - cpu: icelake-x
    events:
      slots: {event: "cpu/slots/u"}
      front: {event: "cpu/topdown-fe-bound/u", group: slots}
      wasted: {event: "cpu/topdown-bad-spec/u", group: slots}
    steps:
      - run: {cycles: 1000, rates: {front: 3, wasted: 3}}
      - expect: {wasted.truth: 3000, front.truth: 2000}
