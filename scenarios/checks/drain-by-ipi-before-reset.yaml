about: A drain that a reset's IPI causes adds 0 to a member's count, which is no reset yet.
cpu: skylake-x
cpus: 2
with-fixes: true
hardware: {pmi-skid: 500}
golden: false

events:
  A: {event: "r82d0:up", period: 100, sample: [read]}
  B: {event: "r81d0:up", period: 100, group: A}

steps:
  - assist: A
  - assist: B
  - {ioctl: {A: RESET, arg: group}, cpu: 1}
