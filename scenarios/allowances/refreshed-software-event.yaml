about: A software event that REFRESH has stopped counts no further.
cpu: icelake-x

events:
  A: {event: "page-faults:u", period: 1}

steps:
  - ioctl: {A: REFRESH, arg: 3}
  - count: {A: 5}
  - read: A
  - expect: {A.read: 3, A.samples: 3}
