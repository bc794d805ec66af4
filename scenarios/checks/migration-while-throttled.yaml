about: The switch that migrates a task restarts its throttled group in time to count that.
cpu: skylake-x
cpus: 2
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  clock: {event: cpu-clock, period: 100us, task: main}
  moves: {event: cpu-migrations, group: clock}

steps:
  - run: {cycles: 500000}
  - {switch: main, cpu: 1}
  - expect: {moves: 1}
