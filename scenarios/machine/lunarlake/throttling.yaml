# Passes. Five samples a tick are allowed, so A is stopped at 5000 and restarted by the tick.
about: A sampling event is throttled, and the next tick restarts it.
cpu: lunarlake
sysctl: {perf_event_max_sample_rate: 5000}

events:
  A: {event: "branches:u", period: 1000, sample: [ip, tid, cpu, period, read]}

steps:
  - count: {A: 20_000}
  - expect: {A.throttled: 1, A.samples: 5, A.truth: 5000}
  - tick: 1
  - expect: {A.throttled: 0}
  - count: {A: 2500}
  - read: A
  - expect: {A.read: 7500, A.samples: 7}
