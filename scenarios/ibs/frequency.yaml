about: IBS settles at the frequency that was asked for.
cpu: zen4

events:
  I: {event: "ibs_op//", freq: 2000, sample: [ip, period]}

steps:
  - run: {cycles: 400ms}
