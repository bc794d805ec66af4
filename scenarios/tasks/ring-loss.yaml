# Passes. One page holds 255 samples of 16 bytes, and the other 45 are reported as lost.
about: A ring that nobody reads fills up, and the loss is reported.
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 1e6}

events:
  A: {event: "branches:u", period: 1000, pages: 1, drain: manual}

steps:
  - count: {A: 300_000}
  - expect: {A.samples: 0, A.lost: 45}
  - drain: A
  - expect: {A.samples: 255}
  - count: {A: 2000}
  - drain: A
  - expect: {A.samples: 257, A.lost: 45}
