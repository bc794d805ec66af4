# Fails `no-lost`: A has 1 samples, but a count of 200 with period 100 calls for 2
# It needs hardware on which:
# - pmi-skid is 0, the default, and not 10 or 1000
cpu: zen2

events:
  A: {event: "cpu/event=0x3,umask=0x2/", period: 100}

steps:
  - tick: 1
    during:
      - at: {in: perf_event_task_tick, before: entry}
        do: [{overflow: A}]
      - at: {in: x86_perf_event_set_period, after: "wrmsr PERF_CTR0"}
        do: [{overflow: A}]

fails: no-lost
golden: false
