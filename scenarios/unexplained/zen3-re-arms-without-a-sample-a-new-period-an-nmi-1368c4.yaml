# Fails `no-lost`: an overflow of B gave neither a sample nor a reported loss
# It rests on none of the model's choices.
cpu: zen3

events:
  B: {event: "cycles:u", period: 100}

steps:
  - period: {B: 2e14}
    during:
      - at: {in: __x86_pmu_enable_event, after: "wrmsr PERF_CTL0"}
        do: [{overflow: B}]

fails: no-lost
golden: false
