# Passes. Changing a period disables the PMU, restarts one event and enables the PMU again.
# The restart is 3 writes on both. The disable and enable are 2 more on Zen 4, and 11 more on Zen 2,
# where the restarted counter is on already when the others are enabled.
about: PerfMonV2 stops and starts six counters with one write each way, where Zen 2 needs six.
cpu: zen4

events:
  A: {event: "r0160:u", period: 1000}
  B: "r0260:u"
  C: "r0360:u"
  D: "r0460:u"
  E: "r0560:u"
  F: "r0660:u"

steps:
  - expect: {msr_writes: 71}
  - period: {A: 2000}
  - expect: {msr_writes: 76}

cases:
  - cpu: zen2
    steps:
      - expect: {msr_writes: 72}
      - period: {A: 2000}
      - expect: {msr_writes: 86}
