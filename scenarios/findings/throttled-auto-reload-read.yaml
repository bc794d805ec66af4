# Stock Linux 7.3.8 fails `exact`: read() returns 0 when the truth is 500. Throttling stops B without
# an update, and read() updates only those auto-reload events whose PEBS is on.
# It rests on no hardware assumption.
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

fails: exact
