# Passes. cpu-clock samples from an hrtimer, ten times a millisecond.
about: Page faults and the CPU clock, counted and sampled.
cpu: zen4
golden: false

events:
  faults: {event: page-faults, period: 10}
  major: major-faults
  clock: {event: cpu-clock, period: 100us}

steps:
  - count: {faults: 30, major: 5}
  - run: {cycles: 2ms}
  - read: clock
  - expect: {faults: 35, faults.samples: 3, major: 5, clock.samples: 20, clock.read: 2e6..2.1e6}
