about: A reset of a group may miss a member that its CPU's going offline has just parted from it.
cpu: sapphirerapids
cpus: 3
golden: false

events:
  C: {event: "r82d0:u"}
  D: {event: "cpu/slots/u", group: C}

steps:
  - overflow: C
  - offline: 0
    during:
      - at: {in: __intel_pmu_enable_all, before: "wrmsr FIXED_CTR_CTRL"}
        do: [{ioctl: {C: RESET, arg: group}, cpu: 2}]
