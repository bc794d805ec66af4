about: A member cannot join a leader that an exec removes during the open.
cpu: skylake-x
cpus: 2
golden: false

events:
  A: {event: "branches:u", task: main, attr: {remove_on_exec: 1}}
  B: {event: "cycles:u", group: A, start: closed}

steps:
  - open: B
    cpu: 1
    returns: ENODEV
    during: [{at: {in: perf_event_alloc, before: entry}, do: [{exec: main, cpu: 0}]}]
