# Passes. The lanes overlap in time, so 3 ms of work on each CPU takes 3 ticks and not 6.
about: Two CPUs sample at once, while a third reads both.
cpu: zen4
cpus: 3
golden: false

events:
  A: {event: "cycles:u", period: 100_000, cpu: 0, sample: [ip, tid, cpu, period]}
  B: {event: "branches:u", period: 10_000, cpu: 1, sample: [ip, tid, cpu, period]}
  wall: {event: cpu-clock, cpu: 2}

steps:
  - parallel:
      0: [{run: {cycles: 3ms}}]
      1: [{run: {cycles: 3ms, rates: {B: 0.1}}}]
      2: [{repeat: {times: 3, steps: [{run: {cycles: 900us}}, {read: A}, {read: B}]}}]
  - read: wall
  - expect: {A.truth: 9e6, A.samples: 90, B.truth: 9e5, B.samples: 90, wall.read: 3e6..3.1e6}
