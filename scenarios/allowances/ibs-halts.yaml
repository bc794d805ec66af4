about: Work goes on while the NMI of an IBS sample is held.
cpu: zen4
golden: false

events:
  I: {event: "ibs_op//", period: 20000}

steps:
  - pmi: hold
  - overflow: I
  - run: {cycles: 5000}
  - pmi: deliver
