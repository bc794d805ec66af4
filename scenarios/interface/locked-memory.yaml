# The two large rings, with a page more each, take all of RLIMIT_MEMLOCK and perf_event_mlock_kb.
about: A user without privileges may lock only so many pages for rings.
cpu: skylake-x
sysctl: {perf_event_mlock_kb: 8}
golden: false

events:
  most: {event: "branches:u", task: main, pages: 1024, start: closed}
  more: {event: "branches:u", task: main, pages: 1024, start: closed}
  less: {event: "branches:u", task: main, pages: 1, start: closed}

steps:
  - setuid: main
  - open: most
  - open: more
  - open: less
  - mmap: most
  - mmap: more
  - {mmap: less, returns: EPERM}
  - munmap: most
  - mmap: less
