about: A member that asks for snapshots outlives its leader, which is opened again.
cpu: pantherlake
with-fixes: true
golden: false

events:
  B: {event: "branches:u"}
  C: {event: "branches:up", period: 100, sample: [read], group: B}
  E: {event: "branches:up", freq: 1000}
  A: {event: "r82d0:u"}

steps:
  - close: B
  - open: B
  - assist: E
