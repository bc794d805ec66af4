about: An IBS event excludes the ring that the work runs in.
cpu: zen4
golden: false

events:
  K: {event: "ibs_op/swfilt=1/k", period: 20000}

steps:
  - run: {cycles: 50000}
