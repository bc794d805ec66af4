about: A migration need not count for an event that is closed before the driver comes to it.
cpu: icelake-x
cpus: 2
golden: false

events:
  migrations: {event: cpu-migrations, task: main}

steps:
  - switch: main
    cpu: 1
    during:
      - at: {in: __perf_event_task_sched_out, before: entry, hit: 2}
        do: [{close: migrations, cpu: 0}]
