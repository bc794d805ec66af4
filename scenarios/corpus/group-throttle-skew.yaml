# The group stops and restarts as one, so both counts are equal. With the bug, B runs on alone.
about: The leader of two events that count the same thing is throttled (9734e25fbf5a).
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 2000}

events:
  A: {event: "branches:u", period: 1000, sample: [ip, read]}
  B: {event: "branches:u", group: A}

steps:
  - count: {A: 10000}
  - expect: {A.throttled: true}
  - tick: 1
  - count: {A: 1000}
  - read: A

cases:
  - {patch: [../undo/group-throttle-skew.cocci], fails: group-coherent}
