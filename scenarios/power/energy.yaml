# The package draws 120 W, and a count is in units of 2^-32 J.
about: RAPL counts energy across the wrap of its 32 bits.
cpu: skylake-x
hardware: {energy-start: 0xffffff00}

events:
  P: {event: "power/energy-pkg/"}
  M: {event: "power/energy-ram/"}

steps:
  - run: {cycles: 10ms}
  - read: P
  - read: M
  - expect: {P.read: 5150000000..5160000000, M.read: 858000000..860000000}

cases:
  - {cpu: sapphirerapids}
  - {cpu: lunarlake}
