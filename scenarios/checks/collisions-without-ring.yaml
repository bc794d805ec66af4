about: Collided records count toward the throttle limit, though no ring reports their loss.
cpu: haswell
with-fixes: true
golden: false

events:
  A: {event: "branch-misses:up", period: 100}
  B: {event: "branch-misses:up", period: 200}

steps:
  - exec: main
  - count: {B: 20000}
