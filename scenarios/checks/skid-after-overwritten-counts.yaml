about: A long skid follows reloads that have overwritten counts.
cpu: haswell
with-fixes: true
hardware: {pmi-skid: 1000}
golden: false

events:
  A: {event: "branch-misses:up", period: 100}
  B: {event: "branch-misses:up", period: 500, start: closed}

steps:
  - count: {A: 40000}
  - open: B
  - assist: B
