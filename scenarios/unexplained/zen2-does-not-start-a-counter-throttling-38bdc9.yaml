# Fails `no-stuck`: B is on, but counted 0 of 100 occurrences: it has no running counter
# It needs hardware on which:
# - A can count inside driver code, in spite of :u
cpu: zen2
sysctl: {perf_event_max_sample_rate: 1000}

events:
  A: {event: "instructions:u", period: 100}
  B: {event: "branch-misses:u", group: A}

steps:
  - run: {cycles: 6000000, rates: {A: 1, B: 1}}
    during:
      - at: {in: __x86_pmu_enable_event, before: "wrmsr PERF_CTL1"}
        do: [{overflow: A}]

fails: no-stuck
golden: false
