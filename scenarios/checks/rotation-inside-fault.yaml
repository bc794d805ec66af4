about: A page fault need not count for a group that is multiplexed out before the driver comes to it.
cpu: skylake-x
golden: false

events:
  A: {event: "branches:u", attr: {exclusive: 1}}
  faults: {event: "page-faults:u", group: A}
  B: "branch-misses:u"

steps:
  - count: {faults: 1}
    during:
      - at: {in: do_perf_sw_event, before: entry}
        do: [{tick: 1}]
  - read: faults
  - expect: {faults.read: 0}
