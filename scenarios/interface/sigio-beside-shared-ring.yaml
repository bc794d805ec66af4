about: Another event writes to the ring of one that has a listener.
cpu: alderlake
golden: false

events:
  B: {event: "cpu_core/slots/u", period: 100}
  C: {event: "r82d0:u", period: 2000}

steps:
  - fcntl: B
  - munmap: C
  - ioctl: {C: SET_OUTPUT, arg: B}
  - overflow: C
