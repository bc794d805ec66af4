about: A reset comes between a reload that has left PEBS armed and the record of that period.
cpu: pantherlake
cpus: [atom]
with-fixes: true
golden: false

events:
  A: {event: "cpu_atom/r82d0/u", period: 200}
  B: {event: "cpu_atom/r82d0,acr_mask=0x3/up", period: 200, group: A}

steps:
  - overflow: A
  - reset: B
  - overflow: A
