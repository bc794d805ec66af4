about: Overflows come while a lower sample rate is still being set.
cpu: zen2
cpus: 2
golden: false

events:
  A: {event: cycles, period: 100}

steps:
  - set: {sysctl.perf_event_max_sample_rate: 1000}
    cpu: 1
    during:
      - at: {in: perf_event_max_sample_rate_handler, before: "text max_samples_per_tick = DIV_ROUND_UP(sysctl_perf_ev"}
        do: [{overflow: A}]
