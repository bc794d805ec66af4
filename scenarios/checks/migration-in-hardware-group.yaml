about: A migration is not counted by a group that does not fit on its new CPU.
cpu: haswell
cpus: 2
golden: false

events:
  A: {event: "r81d0:u", task: main}
  moves: {event: cpu-migrations, group: A}
  B: {event: "cache-misses:u", group: A}
  C: "branches:u"

steps:
  - {switch: main, cpu: 1}
  - {switch: main, cpu: 0}
  - expect: {moves: 1}
