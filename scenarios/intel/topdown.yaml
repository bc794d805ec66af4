# Passes. The driver works each metric out from an 8-bit share of the slots, so the truth allows for that.
about: Topdown metrics of a task, across reads and a context switch.
cpu: sapphirerapids
tasks: [worker, other]

events:
  slots: {event: "cpu/slots/u", task: worker}
  retiring: {event: "cpu/topdown-retiring/u", group: slots}
  front: {event: "cpu/topdown-fe-bound/u", group: slots}
  back: {event: "cpu/topdown-be-bound/u", group: slots}

steps:
  - run: {cycles: 10_000, rates: {retiring: 2, front: 1}}
  - read: retiring
  - run: {cycles: 5000, rates: {retiring: 4}}
  - switch: other
  - run: {cycles: 50_000, rates: {retiring: 1}}
  - switch: worker
  - run: {cycles: 5000, rates: {front: 3}}
  - read: slots
  - read: front
  - expect: {slots: 120_000, retiring.truth: 40_000, front.truth: 25_000, back.truth: 55_000}

cases:
  - cpu: icelake-x
    steps: [{count: {slots: 5000}}, {read: slots}, {expect: {slots: 5000, back.truth: 5000}}]
  # Behind the driver's back, the slots are all put down to retiring.
  - steps: [{count: {slots: 6000}}, {wrmsr: {PERF_METRICS: 0xff}}, {read: retiring}]
    fails: exact
