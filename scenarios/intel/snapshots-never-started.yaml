about: A child's group first runs after the member that asked for snapshots is closed.
cpu: lunarlake
with-fixes: true
tasks: [main, child]
golden: false

events:
  A: {event: "cache-misses:u", task: main, cpu: 0, attr: {inherit: 1}}
  C: {event: "branches:up", freq: 1000}
  D: {event: "branches:up", period: 100, group: A, attr: {inherit: 1}}
  E: {event: "r81d0:up", period: 100, sample: [read, tid], group: A, attr: {inherit: 1}}

steps:
  - thread: child
  - close: E
  - switch: child
  - assist: D
