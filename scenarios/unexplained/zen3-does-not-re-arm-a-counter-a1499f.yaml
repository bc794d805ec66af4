# Fails `no-stuck`: A was not re-armed: its next overflow is 2^48 occurrences away
# It needs hardware on which:
# - pmi-skid is 0, the default, and not 10 or 1000
cpu: zen3

events:
  A: {event: "cpu/event=0x3,umask=0x2/", period: 100}

steps:
  - count: {A: 1}
  - count: {A: 100}
    during:
      - at: {in: x86_perf_event_set_period, before: "wrmsr PERF_CTR1"}
        do: [{overflow: A}]

fails: no-stuck
golden: false
