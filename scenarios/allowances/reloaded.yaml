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
