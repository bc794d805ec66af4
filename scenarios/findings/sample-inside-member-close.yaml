# Stock Linux 7.3.8 fails `sample-fields`. perf_group_detach takes B off the list before it lowers
# nr_siblings, so a sample in between announces two values and writes one.
# It rests on no hardware assumption: the sampling event counts in the kernel.
about: A leader's sample reads its group while a member is leaving it.
cpu: icelake-x
golden: false

events:
  A: {event: r82d0, period: 100, sample: [read]}
  B: {event: "branches:u", group: A}

steps:
  - count: {B: 1}
  - close: B
    during:
      - at: {in: perf_group_detach, after: call list_del_init}
        do: [{overflow: A}]

fails: sample-fields
seen-on: 7.3.8

cases:
  # The fix has the counters stopped at that place, so try all.
  - patch: [fixes/sample-inside-group-change.cocci]
    steps: [{count: {B: 1}}, {close: B, during: [{at: anywhere, do: [{overflow: A}]}]}]
    fails: none
  # When the leader is closed, each member is off the list before it becomes its own leader.
  - cpu: zen2
    events:
      A: "branch-misses:u"
      B: {event: branches, period: 100, sample: [read], group: A}
    steps: &close_leader
      - close: A
        during:
          - at: {in: perf_promote_sibling_to_leader, before: entry}
            do: [{overflow: B}]
  - cpu: zen2
    events:
      A: cpu-clock
      B: {event: branches, period: 100, sample: [read], group: A}
    steps: *close_leader
