# Passes. The v2 path is taken on Zen 4, unless the options say otherwise, and never on Zen 2.
about: The PerfMonV2 path reports itself active.
cpu: zen4
cpus: 192
driver: hwpmc

events:
  system: {event: "ex_ret_instr:u", cpu: 191}

steps:
  - expect: {sysfs.hwpmc/perfmon_v2: 1, msr.GLOBAL_CTL: 0}
  - {expect: {sysfs.hwpmc/global_mask: 0b1, msr.GLOBAL_CTL: 0b1}, cpu: 191}

cases:
  - cpu: zen2
    cpus: 128
    events: {system: {event: "ex_ret_instr:u", cpu: 127}}
    steps: &legacy
      - count: {system: 7}
      - read: system
      - expect: {sysfs.hwpmc/perfmon_v2: 0, system.read: 7}
  - {options: {path: legacy}, steps: *legacy}
