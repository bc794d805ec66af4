# From perf_event_open(2).
about: Events that cannot go together are refused, and leave nothing behind.
cpu: skylake-x
cpus: 2
tasks: [main, other]
golden: false

events:
  ring: {event: "branches:u", period: 1000, cpu: 0}
  mapped: {event: "cycles:u", period: 1000, cpu: 0}
  here: {event: "instructions:u", cpu: 0}
  there: {event: "instructions:u", cpu: 1}
  clocked: {event: "instructions:u", cpu: 0, attr: {use_clockid: 1, clockid: 1}}
  mine: {event: page-faults, period: 1, task: main}
  theirs: {event: page-faults, task: other}
  unclocked: {event: "branch-misses:u", group: clocked, start: closed}

steps:
  - {ioctl: {ring: SET_OUTPUT, arg: ring}, returns: EINVAL}
  - {ioctl: {there: SET_OUTPUT, arg: ring}, returns: EINVAL}
  - {ioctl: {clocked: SET_OUTPUT, arg: ring}, returns: EINVAL}
  - {ioctl: {mapped: SET_OUTPUT, arg: ring}, returns: EINVAL}
  - {ioctl: {theirs: SET_OUTPUT, arg: mine}, returns: EINVAL}
  - {ioctl: {here: PAUSE_OUTPUT, arg: 1}, returns: EINVAL}
  - {period: {here: 1000}, returns: EINVAL}
  - {open: unclocked, returns: EINVAL}

cases:
  - events:
      A: {event: "branches:u", task: other}
      member: {event: "cycles:u", group: A, start: closed}
      heir: {event: "cycles:u", group: A, attr: {inherit: 1}, start: closed}
      uncore: {event: "uncore_cha_0/event=0x1/", task: main, start: closed}
      energy: {event: power/energy-pkg/, task: main, start: closed}
      idle: {event: cstate_core/c6-residency/, task: main, start: closed}
      offline: {event: "cycles:u", cpu: 1, start: closed}
    steps:
      - {open: heir, returns: EINVAL}
      - {open: uncore, returns: EINVAL}
      - {open: energy, returns: EINVAL}
      - {open: idle, returns: EINVAL}
      - exit: other
      - {open: member, returns: ENODEV}
      - offline: 1
      - {open: offline, cpu: 0, returns: ENODEV}
  # BTS serves one event at a time, and shuts out the branch records.
  - events:
      trace: {event: "intel_bts//u", task: main}
      twin: {event: "intel_bts//u", task: main, start: closed}
      wide: {event: "intel_bts//u", cpu: 1, start: closed}
      stack: {event: "cycles/period=1000,branch_type=any/u", start: closed}
    steps:
      - {open: twin, returns: EBUSY}
      - {open: wide, returns: EBUSY}
      - {open: stack, returns: EBUSY}
      - close: trace
      - open: wide
      - {open: trace, returns: EBUSY}
      - close: wide
      - open: stack
      - {open: trace, returns: EBUSY}
      - close: stack
      - open: trace
