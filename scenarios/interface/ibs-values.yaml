about: An IBS sample says what its op did to memory, where the data came from, and how long that took.
cpu: zen4
golden: false

events:
  A: {event: "ibs_op//", period: 16000, sample: [ip, addr, weight, data_src, raw]}

steps:
  - run: {cycles: 400000}

cases:
  - cpu: zen2
  - cpu: zen3
  - cpu: zen5
  - events:
      A: {event: "ibs_op/l3missonly=1/", period: 16000, sample: [ip, weight_struct, data_src]}
  - events:
      A: {event: "ibs_fetch//", period: 16000, sample: [ip, addr, raw]}
    steps: [{count: {A: 50000}}]
  # The period can also be given as the control register has it.
  - events:
      A: {event: "ibs_op/config=0x400/"}
    steps: [{run: {cycles: 50000}}, {expect: {A.samples: 3}}]
  - {patch: planted-faults.cocci, fails: sample-fields}
