# Passes by the allowance `throttled-lag`. Throttling stops B without an update, and read() updates
# only those auto-reload events whose PEBS is on. The count catches up once B runs again.
about: read() of an auto-reload event is stale while its group is throttled.
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 2000}

events:
  A: {event: "branches:u", period: 1000}
  B: {event: "r81d0:upp", period: 1000, sample: [ip, read], group: A}

steps:
  - count: {B: 500}
  - count: {A: 2000}
  - read: B
  - expect: {B.read: 0, B.truth: 500}
  - tick: 1
  - read: B
  - expect: {B.read: 500}
