# Fails `monotonic`: B fell from 33296 to 32800
# It needs hardware on which:
# - pmi-skid is 1000
# - assist-delay is 0, the default, and not 1000
cpu: skylake-x
hardware: {pmi-skid: 1000}
sysctl: {perf_event_max_sample_rate: 1000}

events:
  B: {event: "branches:up", period: 100}

steps:
  - count: {B: 50000}
  - tick: 1
  - assist: B

fails: monotonic
golden: false
