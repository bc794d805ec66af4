# Fails `exact`: B is 2^48, but the truth is 0
# It needs hardware on which:
# - armed-after-pebs-off is survives, the default, and not disarms
cpu: skylake-x

events:
  B: {event: "r82d0:p", period: 2e14}

steps:
  - overflow: B
  - reset: B
  - assist: B

fails: exact
golden: false
