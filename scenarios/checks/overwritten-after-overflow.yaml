about: A sample's value lacks what the handler overwrote, although that came before its overflow.
cpu: zen3
golden: false

events:
  A: {event: "branches", period: 100}
  B: {event: "branches", period: 200, sample: [read], group: A}

steps:
  - overflow: A
    during:
      - at: {in: x86_perf_event_set_period, before: wrmsr PERF_CTR0}
        do: [{overflow: B}]
  - expect: {B.samples: 1}
