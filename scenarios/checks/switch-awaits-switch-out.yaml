about: A CPU takes a task only when another has finished switching it out.
cpu: zen2
cpus: 2
golden: false

events:
  clock: {event: task-clock, task: main, attr: {context_switch: 1}}

steps:
  - {switch: main, cpu: 1}
  - offline: 1
    during:
      - at: {in: perf_output_begin, before: entry}
        do: [{switch: main, cpu: 0}]
