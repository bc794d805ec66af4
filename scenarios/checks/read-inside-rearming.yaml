# The handler has read the counter and is about to overwrite it. The occurrence in between is lost to
# any driver, also for a read that begins after it.
about: Another CPU begins a read between a handler's reading of a counter and its re-arming.
cpu: zen3
cpus: 2
golden: false

events:
  A: {event: branch-misses, period: 100, cpu: 1}

steps:
  - count: {A: 101}
    during:
      - at: {in: x86_perf_event_set_period, before: "wrmsr PERF_CTR0"}
        do: [{count: {A: 1}}, {read: A, cpu: 0}]
