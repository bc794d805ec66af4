# Fails `no-lost`: an overflow of A gave neither a sample nor a reported loss
# It needs hardware on which:
# - pmi-skid is 0, the default, and not 10 or 1000
cpu: alderlake

events:
  A: {event: branches, period: 100}

steps:
  - period: {A: 2e14}
    during:
      - at: {in: __intel_pmu_enable_all, after: "wrmsr GLOBAL_CTRL"}
        do: [{overflow: A}]
  - close: A
  - open: A

fails: no-lost
golden: false
