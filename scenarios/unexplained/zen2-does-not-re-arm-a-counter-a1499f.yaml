# Fails `no-stuck`: C was not re-armed: its next overflow is 2^48 occurrences away
# It needs hardware on which:
# - pmi-skid is 0, the default, and not 1000
cpu: zen2

events:
  C: {event: "cpu/event=0x3,umask=0x2/", period: 100}

steps:
  - count: {C: 200}
    during:
      - at: {in: x86_perf_event_set_period, before: "wrmsr PERF_CTR1"}
        do: [{overflow: C}]

fails: no-stuck
golden: false
