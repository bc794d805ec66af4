about: IBS samples once in each period, and its count is exact once it has stopped.
cpu: zen4

events:
  I: {event: "ibs_op//", period: 20000, sample: [ip, tid, period, addr, data_src, weight, raw]}

steps:
  - count: {I: 210000}
  - expect: {I.samples: 10}
  - read: I
  - disable: I
  - enable: I
  - count: {I: 100000}
  - expect: {I.samples: 15}

cases:
  - {cpu: zen2}
  - {cpu: zen5}
  - {hardware: {pmi-skid: 300}}
