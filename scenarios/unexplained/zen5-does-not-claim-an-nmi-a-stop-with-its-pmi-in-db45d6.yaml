# Fails `no-unknown-nmi`: no handler claimed an NMI
# It needs hardware on which:
# - pmi-skid is 1000
cpu: zen5
hardware: {pmi-skid: 1000}

events:
  C: {event: branches, period: 40}

steps:
  - overflow: C
  - nmi: other
  - close: C

fails: no-unknown-nmi
golden: false
