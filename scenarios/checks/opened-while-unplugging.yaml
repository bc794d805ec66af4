about: An event that is opened while its CPU is going offline stops for good with the others.
cpu: lunarlake
cpus: 2
golden: false

events:
  A: {event: "branches:u", freq: 1000}
  B: {event: task-clock, start: closed}

steps:
  - open: B
    cpu: 1
    during:
      - at: {in: perf_event_validate_size, before: entry}
        do: [{offline: 0, cpu: 0}]
  - close: A
