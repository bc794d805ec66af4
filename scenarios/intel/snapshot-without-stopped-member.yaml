about: A group's record comes after a REFRESH has stopped a member, and before that is disabled.
cpu: pantherlake
with-fixes: true
golden: false

events:
  B: {event: "instructions:p", period: 200, sample: [read]}
  C: {event: "instructions:p", period: 334, sample: [regs_user], group: B, attr: {sample_regs_user: 511}}

steps:
  - assist: B
  - ioctl: {C: REFRESH, arg: 1}
  - assist: B
