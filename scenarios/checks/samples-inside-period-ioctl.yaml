about: One sample with the old period and one with the new both come before the ioctl returns.
cpu: haswell
golden: false

events:
  A: {event: cycles, period: 200, sample: [period]}

steps:
  - period: {A: 100}
    during:
      - at: {in: x86_pmu_disable, before: entry}
        do: [{overflow: A}, {overflow: A}]
  - expect: {A.samples: 2}
