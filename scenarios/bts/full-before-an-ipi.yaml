about: The buffer fills while its PMI is held, and another CPU's read ends the work.
cpu: sapphirerapids
cpus: 2
golden: false

events:
  C: {event: "intel_bts//u", cpu: 1}

  D: {event: "cycles:u", cpu: 1, start: closed}
steps:
  - {pmi: hold, cpu: 1}
  - {open: D, cpu: 1}
  - close: D
  - parallel:
      0: [{count: {C: 500}}, {read: C}]
      1: [{count: {C: 1000}}]
