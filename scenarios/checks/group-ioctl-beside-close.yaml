about: A reset or a disable of a group need not reach the events that a close is parting from it.
cpu: icelake-x
cpus: 2
golden: false

events:
  A: {event: branch-misses}
  B: {event: "r81d0:u", group: A}
  C: {event: instructions, group: A}

steps:
  - ioctl: {B: RESET, arg: group}
    during:
      - at: {in: perf_ioctl, before: entry}
        do: [{close: A, cpu: 1}]

cases:
  - steps:
      - close: A
        cpu: 1
        during:
          - at: {in: _free_event, before: entry}
            do: [{ioctl: {B: RESET, arg: group}, cpu: 0}]
  - steps:
      - close: A
        cpu: 0
        during:
          - at: {in: x86_pmu_disable_event, before: entry}
            do: [{ioctl: {B: DISABLE, arg: group}, cpu: 1}]
