about: With inherit_stat, a child's READ record has what that child counted, however often it was switched.
cpu: skylake-x
tasks: [main, other, child, second]
golden: false

events:
  A: {event: "branches:u", period: 1e6, task: main, cpu: 0, attr: {inherit: 1, inherit_stat: 1}}

steps:
  - fork: child
  - fork: second
  # A switch straight to a child could hand it the event that has the ring.
  - switch: other
  - switch: child
  - count: {A: 100}
  - switch: second
  - count: {A: 20}
  - switch: child
  - count: {A: 3}
  - switch: second
  - exit: second
  - expect: {A.exited: 20}
  - switch: other
  - exit: child
  - expect: {A.exited: 103}
