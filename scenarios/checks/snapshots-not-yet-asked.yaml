about: The member that would ask for snapshots is not open, so its group's reloads overwrite counts.
cpu: lunarlake
golden: false

events:
  A: {event: "r81d0:up", period: 100, sample: [read], task: main}
  B: {event: "branches:upD", period: 100}
  C: {event: "r81d0:up", period: 100}
  D: {event: "branch-misses:up", freq: 1000, sample: [read], group: C, start: closed}
  E: {event: "r81d0:up", freq: 1000}

steps:
  - run: {cycles: 50, rates: {A: 3}}
