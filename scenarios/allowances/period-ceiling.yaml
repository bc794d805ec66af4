about: Frequency mode picks a period that takes more than one overflow.
cpu: zen4
golden: false

events:
  A: {event: "cycles:u", freq: 1, sample: [period]}

steps:
  - count: {A: 5e14}

cases:
  # The first of those overflows comes before the period ioctl has returned.
  - cpu: zen3
    events: {A: {event: "cycles:u", period: 100}}
    steps:
      - period: {A: 2e14}
        during:
          - at: {in: __x86_pmu_enable_event, after: wrmsr PERF_CTL0}
            do: [{overflow: A}]
      - expect: {A.samples: 0}
