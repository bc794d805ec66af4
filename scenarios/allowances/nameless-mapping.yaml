about: A task maps a file while the kernel has no memory for its name.
cpu: skylake-x
golden: false

events:
  A: {event: "branches:u", period: 1000, attr: {mmap: 1}}

steps:
  - fail: allocation
  - map: main
