# Stock Linux 7.3.8 fails `no-stuck`. x86_pmu_start() has set A's active bit when B's handler
# throttles the group and stops A. It then enables the counter all the same, and as the bit is clear
# no later stop disables it. It rests on one hardware assumption: that a PMI can be late.
about: An NMI throttles a group while one of its members is being started.
cpu: icelake-x
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  A: {event: "r82d0:u", period: 1000}
  B: {event: "branches:u", period: 1000, group: A}

steps:
  - pmi: hold
  - overflow: B
  - period: {A: 100}
    during:
      - at: {in: intel_pmu_enable_event, before: entry}
        do: [{pmi: deliver}]

fails: no-stuck
