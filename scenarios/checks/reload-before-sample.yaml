about: B reloads itself as A overflows, so A's sample reads less than B had counted.
cpu: lunarlake
cpus: [atom]
needs: [auto-counter-reload]
golden: false

events:
  A: {event: "cpu_atom/branches/u", period: 100, sample: [read]}
  B: {event: "cpu_atom/branches,acr_mask=0x2/u", period: 100, group: A}

steps:
  - overflow: A
  - expect: {A.samples: 1, B.truth: 0}
