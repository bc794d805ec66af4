# Passes. The driver starts from a period of 1 and settles on 750,000 cycles.
about: Frequency mode finds the period for 4 kHz.
cpu: skylake-x
golden: false

events:
  A: {event: "cycles:u", freq: 4000, sample: [ip, period]}

steps:
  - run: {cycles: 100ms}
  - expect: {A.samples: 390..430, A.truth: 3e8}
