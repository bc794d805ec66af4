about: BTS interrupts on a CPU that has never had another event.
cpu: sapphirerapids
cpus: 2
golden: false

events:
  C: {event: "intel_bts//u", cpu: 1}

steps:
  - parallel:
      0: [{count: {C: 500}}, {read: C}]
      1: [{count: {C: 1000}}]
