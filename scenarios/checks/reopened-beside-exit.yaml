about: An event that a child last had is opened again while its own task exits.
cpu: sapphirerapids
cpus: 2
tasks: [main, child]
golden: false

events:
  A: {event: task-clock, task: main, attr: {inherit: 1}}
  C: {event: task-clock, attr: {inherit: 1}, task: main}

steps:
  - fork: child
  - switch: child
  - close: A
  - open: A
    during:
      - at: {in: perf_event_validate_size, before: entry}
        do: [{exit: main, cpu: 1}]
  - read: A
