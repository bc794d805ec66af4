about: A task that runs for less than a period at a time still gets its samples.
cpu: skylake-x
tasks: [main, other]
golden: false

events:
  cpu: {event: cpu-clock, period: 100us, task: main}
  task: {event: task-clock, period: 100us, task: main}
  faults: {event: page-faults, period: 5, task: main}

steps:
  - repeat:
      times: 10
      steps:
        - run: {cycles: 35us}
        - count: {faults: 2}
        - switch: other
        - run: {cycles: 200us}
        - switch: main
  - expect: {cpu.samples: 3, task.samples: 3, faults.samples: 4}
