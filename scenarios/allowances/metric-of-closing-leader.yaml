about: A metric that is opened while its leader is being closed stops with the others.
cpu: pantherlake
cpus: 2
golden: false

events:
  A: {event: "cpu_core/slots/u"}
  C: {event: "cpu_core/topdown-mem-bound/u", group: A, start: closed}
  D: {event: "cpu_core/topdown-be-bound/u", group: A}

steps:
  - open: C
    during:
      - at: {in: perf_event__state_init, before: entry}
        do: [{close: A, cpu: 1}]
  - count: {C: 1}
