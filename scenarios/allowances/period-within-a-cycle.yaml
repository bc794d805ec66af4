about: One cycle's eight slots are two periods, and give one sample, as after a long skid.
cpu: lunarlake
golden: false

events:
  A: {event: "cpu_core/slots/u", period: 4}

steps:
  - count: {A: 8}
  - expect: {A.truth: 8, A.samples: 1}
