about: An event is enabled after an exec has begun to take its ring away.
cpu: pantherlake
cpus: [atom, atom]
golden: false

events:
  B: {event: "cpu_atom/rc0/p", period: 100, task: main, start: disabled}

steps:
  - exec: main
    during:
      - at: {in: perf_event_enable_on_exec, before: entry}
        do: [{enable: B, cpu: 1}]
