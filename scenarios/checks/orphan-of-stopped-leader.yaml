about: A member does not start at once when its leader, which REFRESH has stopped, is closed.
cpu: zen5
golden: false

events:
  A: {event: "branches:u", period: 100}
  B: {event: "branch-misses:u", group: A}

steps:
  - ioctl: {A: REFRESH, arg: 1}
  - overflow: A
  - close: A
  - count: {B: 10}
  - expect: {B: 0}
