about: The fetch sampler runs beside the op sampler, and follows its task.
cpu: zen4
tasks: [main, other]

events:
  F: {event: "ibs_fetch//", period: 16000, task: main}
  I: {event: "ibs_op/cnt_ctl=1/", period: 32000, task: main}

steps:
  - count: {F: 100000}
  - switch: other
  - count: {F: 100000}
  - switch: main
  - count: {F: 100000}
  - expect: {F.samples: 12, I.samples: 6}

cases:
  - {cpu: zen2}
