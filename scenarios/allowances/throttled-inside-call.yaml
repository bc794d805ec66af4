about: A group is throttled as its task is switched out, with an overflow unserved and the switch uncounted.
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 1000}
tasks: [main, other]
golden: false

events:
  A: {event: branches, period: 1000, task: main}
  B: {event: branches, period: 1000, group: A}
  switches: {event: context-switches, group: A}

steps:
  - switch: other
    during:
      - at: {in: ___perf_sw_event, before: entry}
        do: [{overflow: A}]
  - read: switches
  - expect: {B.samples: 0, switches.read: 0}

cases:
  # A read of a PEBS event is stale if the throttling comes once the call has begun.
  - hardware: {pmi-skid: 1}
    events:
      A: {event: "r81d0:up", period: 1000, sample: [read]}
      B: {event: "r82d0:u", period: 1000, group: A}
    steps:
      - count: {A: 50}
      - overflow: B
      - read: A
      - expect: {A.read: 0, A.truth: 50}
