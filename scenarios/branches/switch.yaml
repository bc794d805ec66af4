about: A sample soon after a switch holds none of the branches of the task before.
cpu: skylake-x
tasks: [main, other]

events:
  A: {event: "branches/branch_type=any/u", period: 1000, task: main}
  B: {event: "branches/branch_type=any/u", period: 1000, task: other}

steps:
  - count: {A: 995}
  - switch: other
  - count: {B: 500}
  - switch: main
  - count: {A: 10}
  - expect: {A.samples: 1}

cases:
  - {cpu: sapphirerapids}
  - {cpu: zen4}
