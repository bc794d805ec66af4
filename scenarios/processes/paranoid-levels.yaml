# The levels are those of Documentation/admin-guide/perf-security.rst.
about: Each level of perf_event_paranoid allows a user without privileges what it is documented to.
cpu: skylake-x
sysctl: {perf_event_paranoid: 1}
golden: false

events:
  kernel: {event: branches, task: main, start: closed}
  wide: {event: "branches:u", cpu: 0, start: closed}

steps: [{setuid: main}, {open: kernel}, {open: wide, returns: EACCES}]

cases:
  - sysctl: {perf_event_paranoid: 0}
    steps: [{setuid: main}, {open: kernel}, {open: wide}]
