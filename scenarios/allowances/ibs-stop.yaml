about: An IBS event is disabled before the NMI of its sample comes.
cpu: zen4
golden: false

events:
  I: {event: "ibs_op//", period: 20000}

steps:
  - pmi: hold
  - overflow: I
  - disable: I
  - pmi: deliver
