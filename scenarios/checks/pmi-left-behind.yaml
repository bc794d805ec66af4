about: The NMI that a task left behind on one CPU does not serve its next record, on another.
cpu: sapphirerapids
cpus: 2

events:
  A: {event: "branches:up", freq: 1000, task: main}

steps:
  - {pmi: hold, cpu: 0}
  - {pmi: hold, cpu: 1}
  - assist: A
  - {switch: main, cpu: 1}
  - assist: A
  - {pmi: deliver, cpu: 0}
  - {pmi: deliver, cpu: 1}
  - expect: {A.samples: 1..2}  # the first is lost unless the switch drains it
