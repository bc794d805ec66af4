# The refresh leaves it open whether the last fault is counted. One sample is right either way, and
# `no-phantom` must not take the doubt for a missing period.
about: A software event has one sample for eleven faults, of which one is in doubt.
cpu: skylake-x
golden: false

events:
  D: {event: "major-faults:u", period: 10}

steps:
  - count: {D: 10}
  - ioctl: {D: REFRESH, arg: 3}
  - count: {D: 1}
