about: An event that is closed during a call on it lives until that call returns.
cpu: zen5
cpus: 2
golden: false

events:
  A: {event: cycles}

steps:
  - read: A
    during:
      - at: {in: __perf_read, before: entry}
        do: [{close: A, cpu: 1}]

cases:
  - events:
      A: {event: task-clock}
      B: {event: "branch-misses:u", group: A}
    steps:
      - disable: A
        during: [{at: {in: amd_pmu_v2_enable_all, before: entry}, do: [{close: A, cpu: 1}]}]
      - count: {B: 1}
  # Opening a member holds its leader.
  - events:
      A: {event: "ref-cycles:u"}
      B: {event: "branches:u", group: A, start: closed}
    steps:
      - open: B
        during: [{at: {in: x86_setup_perfctr, before: entry}, do: [{close: A, cpu: 1}]}]
      - open: A
