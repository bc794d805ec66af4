about: Work inside a handler does not move the interrupted IP, so nmi.c swallows the spare NMI.
cpu: icelake-x
hardware: {masked-pmi: held}

events:
  A: {event: "branches:u", period: 100}
  B: {event: "branch-misses:u", period: 100}

steps:
  - overflow: A
    during:
      - at: {in: __intel_pmu_disable_all, before: wrmsr GLOBAL_CTRL}
        do: [{overflow: B}]
  - expect: {nmis: 2, A.samples: 1, B.samples: 1}

cases:
  # Status bit 63 is not an overflow that unmasking could raise again.
  - {hardware: {masked-pmi: reraised, cond-changed: set}, steps: [{expect: {nmis: 0}}]}
