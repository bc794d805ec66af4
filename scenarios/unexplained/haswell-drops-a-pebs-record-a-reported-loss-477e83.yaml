# Fails `no-lost`: a PEBS record of A gave neither a sample nor a reported loss
# It needs hardware on which:
# - assist-delay is 0, the default, and not 1000
cpu: haswell

events:
  A: {event: "branches:up", period: 100}
  D: {event: "branches:up", period: 100}

steps:
  - overflow: A
  - count: {D: 200}
  - ioctl: {A: PAUSE_OUTPUT, arg: 1}

fails: no-lost
golden: false
