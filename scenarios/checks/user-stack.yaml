about: A sample has as much of its task's stack as fits and can be read.
cpu: skylake-x
golden: false

events:
  A: {event: "branches/period=1000,call-graph=dwarf,stack-size=64/u"}
  B: {event: "branch-misses/period=1000,call-graph=dwarf/", pages: 16}

steps:
  - count: {A: 2000, B: 2000}
  - expect: {A.samples: 2, B.samples: 2}
