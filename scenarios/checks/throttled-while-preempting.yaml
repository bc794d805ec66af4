about: A clock is throttled while its task has preempted a system call.
cpu: zen2
tasks: [main, other]
golden: false

events:
  clock: {event: cpu-clock, period: 10000, task: other}

steps:
  - read: clock
    during:
      - at: {in: perf_event_count, before: entry}
        do: [{switch: other}, {tick: 2}]
