about: A PEBS record whose PMI is late is sampled for the task that drains it.
cpu: icelake-x
tasks: [main, other]

events:
  A: {event: "r81d0:up", period: 100, sample: [tid]}
  B: {event: "branches:up", freq: 1000}  # so that each record raises a PMI

steps:
  - pmi: hold
  - assist: A
  - switch: other
  - read: A
  - expect: {A.samples: 1, nmis: 0}
