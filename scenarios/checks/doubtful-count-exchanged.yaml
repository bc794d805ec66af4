about: An occurrence in doubt gives a sample, and then its count goes to another thread.
cpu: alderlake
cpus: 2
tasks: [main, child, second]
golden: false

events:
  A: {event: "mem:4:w:u", period: 1, task: main, cpu: 0, start: closed, attr: {inherit: 1, inherit_stat: 1}}

steps:
  - thread: second
    during:
      - at: {in: perf_event_init_context, before: entry}
        do: [{open: A, cpu: 1}]
  - switch: second
  - exit: child
  - map: main
  - count: {A: 1}
  - switch: second
