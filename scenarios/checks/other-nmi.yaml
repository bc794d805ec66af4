# Passes: each NMI finds a handler. An overflow behind the driver's back does not.
about: NMIs from another source, alone and together with a PMI.
cpu: skylake-x

events:
  A: {event: "branches:u", period: 1000}

steps:
  - nmi: other
  - overflow: A
    during:
      - at: {in: intel_pmu_handle_irq, before: entry}
        do: [{nmi: other}]
  - expect: {nmis: 3, A.samples: 1}

cases:
  # The status is cleared before the PMI arrives, so nobody claims it.
  - steps: [{pmi: hold}, {overflow: A}, {wrmsr: {GLOBAL_STATUS_RESET: 1}}, {pmi: deliver}]
    fails: no-unknown-nmi
  - steps: [{wrmsr: {GLOBAL_CTRL: 0}}, {count: {A: 10}}]
    fails: no-stuck
  - steps: [{wrmsr: {PERFEVTSEL1: 0x4100c4}}]
    fails: no-stuck
  - steps: [{wrmsr: {PERFEVTSEL0: 0x5100c5}}]
    fails: exact
