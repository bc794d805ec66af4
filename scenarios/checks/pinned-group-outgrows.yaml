about: A pinned group that no longer fits when a member joins stops its time inside that call.
cpu: haswell
cpus: 2
golden: false

events:
  B: {event: "instructions:upD", period: 100}
  D: {event: "r82d0:u", group: B}
  E: {event: r81d0, group: B, start: closed}

steps:
  - open: E
  - read: D
