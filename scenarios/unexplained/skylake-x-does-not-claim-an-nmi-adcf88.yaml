# Fails `no-unknown-nmi`: no handler claimed an NMI
# It needs hardware on which:
# - pmi-skid is 2000
# - repeat-overflow is interrupts, the default, and not silent
# - pmi-after-ack is delivered, the default, and not withdrawn
cpu: skylake-x
hardware: {pmi-skid: 2000}

events:
  A: {event: instructions, period: 100}
  B: {event: r82d0}
  E: {event: "branches:u"}

steps: []

fails: no-unknown-nmi
golden: false
