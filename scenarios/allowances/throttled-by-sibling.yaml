about: B's sample wipes its own mark of being throttled, but A's makes the tick restart both.
cpu: lunarlake
sysctl: {perf_event_max_sample_rate: 1000}

events:
  A: {event: "r81d0:up", period: 100, attr: {wakeup_events: 1}}
  B: {event: "r81d0:up", period: 100, group: A, attr: {wakeup_events: 1}}

steps:
  - count: {B: 150}
  - expect: {A.throttled: true, B.throttled: false, A.truth: 100}
  - tick: 1
  - count: {B: 10}
  - expect: {A.truth: 110}
