about: A counter is left with a child's own counts, by an event that a switch had handed to the child.
cpu: alderlake
tasks: [main, child]
golden: false

events:
  A: {event: "cpu_core/inv/u", task: main, attr: {inherit: 1}}
  B: {event: "cpu_core/edge/u", freq: 1000, start: closed}

steps:
  - fork: child
  - switch: child
  - open: B
