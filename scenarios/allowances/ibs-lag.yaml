about: A running IBS event is read in the middle of a period.
cpu: zen4
golden: false

events:
  I: {event: "ibs_op//", period: 20000}

steps:
  - count: {I: 30000}
  - read: I
