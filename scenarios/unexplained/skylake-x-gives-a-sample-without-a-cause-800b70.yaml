# Fails `no-phantom`: a sample of E matches no PEBS record that still lacks one
# It needs hardware on which:
# - pmi-skid is 5000
cpu: skylake-x
hardware: {pmi-skid: 5000}

events:
  A: {event: r81d0}
  E: {event: "branches:up", freq: 1000}

steps:
  - assist: E
  - close: E
  - open: E

fails: no-phantom
golden: false
