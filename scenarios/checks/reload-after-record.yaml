about: Auto counter reload takes nothing away that a waiting PEBS record stands for.
cpu: lunarlake
cpus: [atom]
needs: [auto-counter-reload]
golden: false

events:
  A: {event: "cpu_atom/cache-misses/u", period: 100}
  B: {event: "cpu_atom/branches,acr_mask=0x1/up", period: 100, group: A}

steps:
  - count: {B: 150}
  - overflow: A
  - disable: A
  - expect: {B.truth: 100, B.samples: 1}

cases:
  # The reload comes between the wrap and its record.
  - steps:
      - count: {B: 100}
      - overflow: A
      - count: {B: 1}
      - disable: A
      - expect: {B.truth: 100, B.samples: 1}
