# Stock Linux 7.3.8 fails `sample-fields`: C's sample lacks its own value. perf_group_detach() takes
# C off the sibling list, with the PMU running, before it makes C its own leader, so the sample
# announces two values and holds only A's. It rests on no hardware assumption.
about: A member that reads its group overflows while its leader is closed.
cpu: zen2
golden: false

events:
  A: "branch-misses:u"
  C: {event: "branches:u", period: 100, sample: [read], group: A}

steps:
  - close: A
    during:
      - at: {in: perf_promote_sibling_to_leader, before: entry}
        do: [{overflow: C}]

fails: sample-fields

cases:
  - events:
      A: cpu-clock
      C: {event: "branches:u", period: 100, sample: [read], group: A}
