about: An event that lost its CPU never counts again, but enabling it starts its time_enabled.
cpu: skylake-x
cpus: 2
golden: false

events:
  other: {event: "branches:u", start: closed}
  A: {event: "cycles:u"}

steps:
  - offline: 0
  - online: 0
  - open: other
  - enable: A
  - tick: 1
  - read: A
  - expect: {A.read: 0}
