about: A member's REFRESH runs out inside a call that has frozen its time.
cpu: zen4
golden: false

events:
  A: {event: "ref-cycles:u"}
  B: {event: "branches:u", start: disabled}
  C: {event: branches, period: 1000, group: A}

steps:
  - ioctl: {C: REFRESH, arg: 1}
  - enable: B
    during:
      - at: {in: amd_pmu_set_global_ctl, before: "wrmsr GLOBAL_CTL"}
        do: [{overflow: C}]
  - rdpmc: C
