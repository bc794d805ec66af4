about: An overflow between throttling's turning PEBS off and its stopping the counter gets no sample.
cpu: pantherlake
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  A: {event: task-clock, period: 100000}
  C: {event: "r82d0:u"}
  D: {event: "r81d0:u", group: A}
  E: {event: "r81d0:p", period: 100, sample: [read], group: C}
  G: {event: "branch-misses:u"}
  H: {event: "r82d0:u"}
  M: {event: task-clock, period: 200000, group: C}
  N: {event: "r81d0:u"}

steps:
  - tick: 3
  - tick: 3
    during:
      - at: {in: __intel_pmu_update_event_ext, after: "wrmsr V6_GP1_CFG_C", hit: 2}
        do: [{count: {E: 200}}]
