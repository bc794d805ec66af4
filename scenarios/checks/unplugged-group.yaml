about: The events of a CPU that goes offline leave their group, and a member reads only itself.
cpu: icelake-x
cpus: 2

events:
  A: {event: "branches:u"}
  B: {event: "branch-misses:u", sample: [read], group: A}

steps:
  - count: {A: 7, B: 3}
  - offline: 0
  - read: B
  - expect: {B.read: 3}
