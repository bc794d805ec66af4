about: perf_event_paranoid decides what a user without privileges may open.
cpu: skylake-x
sysctl: {perf_event_paranoid: 2}
tasks: [main, other]

events:
  own: {event: "branches:u", task: main, start: closed}
  kernel: {event: branches, task: main, start: closed}
  wide: {event: "branches:u", cpu: 0, start: closed}
  foreign: {event: "branches:u", task: other, start: closed}

steps:
  - setuid: main
  - open: own
  - {open: kernel, returns: EACCES}
  - {open: wide, returns: EACCES}
  - {open: foreign, returns: EACCES}
