about: A reloads B in the cycle in which both overflow, so the handler finds no period of B's over.
cpu: lunarlake
cpus: [atom]
needs: [auto-counter-reload]

events:
  A: {event: "cpu_atom/branches,acr_mask=0x1/u", period: 100}
  B: {event: "cpu_atom/branches,acr_mask=0x1/u", period: 100, group: A}

steps:
  - overflow: A
  - expect: {nmis: 1, B.samples: 0}

cases:
  # The reload comes after the NMI has begun, but before the handler stops the counters.
  - events:
      A: {event: "cpu_atom/branch-misses/", period: 100}
      B: {event: "cpu_atom/branches,acr_mask=0x1/u", period: 100, group: A}
    steps:
      - overflow: B
        during:
          - at: {in: __intel_pmu_disable_all, before: "wrmsr GLOBAL_CTRL"}
            do: [{overflow: A}]
      - expect: {B.samples: 0}
