about: An event that is opened while its task is switched in on a new CPU may count that migration.
cpu: skylake-x
cpus: 2
golden: false

events:
  B: {event: cpu-migrations, task: main}
  A: {event: cpu-migrations, task: main, start: closed}

steps:
  - switch: main
    cpu: 1
    during:
      - at: {in: __perf_ctx_lock, before: entry}
        do: [{open: A, cpu: 0}]
