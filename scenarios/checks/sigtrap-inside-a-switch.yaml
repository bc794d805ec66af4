about: A clock earns its SIGTRAP inside a switch, with inherit_stat.
cpu: zen3
tasks: [main, second]
golden: false

events:
  A: {event: cpu-clock, period: 10000, task: main, cpu: 0, attr: {inherit: 1, inherit_stat: 1, remove_on_exec: 1, sigtrap: 1}}

steps:
  - fork: second
  - switch: second
    during:
      - at: {in: __perf_ctx_unlock, before: entry}
        do: [{tick: 1}]
