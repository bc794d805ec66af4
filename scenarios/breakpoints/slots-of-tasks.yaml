about: A CPU's breakpoints must fit beside those of the task that has the most there.
cpu: skylake-x
cpus: 2
tasks: [main, other]
golden: false

events:
  A: {event: "mem:0x1000:w", task: main}
  B: {event: "mem:0x2000:w", task: main, cpu: 1}
  C: {event: "mem:0x3000:w", task: main, cpu: 1}
  D: {event: "mem:0x4000:w", task: other}
  E: {event: "mem:0x5000:w", cpu: 1}
  more_there: {event: "mem:0x6000:w", cpu: 1, start: closed}
  more_here: {event: "mem:0x7000:w", cpu: 0, start: closed}
  more_of_main: {event: "mem:0x8000:w", task: main, start: closed}
  more_of_other: {event: "mem:0x9000:w", task: other, start: closed}

steps:
  - {open: more_there, returns: ENOSPC}
  - {open: more_of_main, returns: ENOSPC}
  - open: more_here
  - open: more_of_other
  - close: B
  - open: more_there
  - {open: B, returns: ENOSPC}
  - close: C
  - open: more_of_main
  - {open: C, returns: ENOSPC}
  - close: A
  - close: more_of_main
  - close: D
  - close: more_of_other
  - open: B
  - open: C
  - {open: A, returns: ENOSPC}

cases:
  # One task has them all.
  - events:
      A: {event: "mem:0x1000:w", task: main}
      B: {event: "mem:0x2000:w", task: main}
      C: {event: "mem:0x3000:w", task: main}
      D: {event: "mem:0x4000:w", task: main}
      more_of_main: {event: "mem:0x5000:w", task: main, start: closed}
      wide: {event: "mem:0x6000:w", cpu: 1, start: closed}
    steps:
      - {open: more_of_main, returns: ENOSPC}
      - {open: wide, returns: ENOSPC}
      - close: D
      - open: wide
      - {open: D, returns: ENOSPC}
