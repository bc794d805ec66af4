about: A task's call stack outlasts another task's turn, and holds nothing of that task.
cpu: skylake-x
tasks: [main, other]

events:
  A: {event: "branches/call-graph=lbr/u", period: 1003, task: main}
  B: {event: "branches/call-graph=lbr/u", period: 1003, task: other}

steps:
  - count: {A: 1500}
  - switch: other
  - count: {B: 1500}
  - switch: main
  - count: {A: 1500}
  - expect: {A.samples: 2}

cases:
  - {cpu: haswell}
  - {cpu: sapphirerapids}
