# Fails `exact`: C stopped at 100, but the truth is 140
# It needs hardware on which:
# - pmi-skid is 40
# - assist-delay is 200
# - assist-when-stopped is completes, the default, and not waits or late
cpu: alderlake
hardware: {assist-delay: 200, pmi-skid: 40}

events:
  B: {event: "branches:up", period: 100, sample: [read]}
  C: {event: "branches:up", period: 40}

steps:
  - overflow: B
  - period: {C: 100}
  - assist: B

fails: exact
golden: false
