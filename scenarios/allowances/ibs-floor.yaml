about: An IBS event is stopped just before the end of its period, and started again.
cpu: zen4
golden: false

events:
  I: {event: "ibs_op//", period: 20000}

steps:
  - count: {I: 19800}
  - disable: I
  - enable: I
  - count: {I: 50000}
