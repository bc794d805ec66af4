about: A switch that exchanges two tasks' counts also ends a period, and sends its SIGTRAP.
cpu: pantherlake
tasks: [main, other, child]
golden: false

events:
  B: {event: context-switches, period: 1, task: other, cpu: 0, attr: {inherit: 1, inherit_stat: 1, remove_on_exec: 1, sigtrap: 1}}

steps:
  - exit: main
  - switch: other
  - fork: child
  - poll: B
    during:
      - at: {in: perf_poll, before: entry}
        do: [{switch: child}]
