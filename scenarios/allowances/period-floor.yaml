about: A period of 2 with skid is stretched to the floor of 2 each time.
cpu: zen4
hardware: {pmi-skid: 1}
golden: false

events:
  A: {event: "cycles:u", period: 2}

steps:
  - count: {A: 10}
  - expect: {A.samples: 3}

cases:
  # Haswell's floor is 32.
  - cpu: haswell
    hardware: {pmi-skid: 3}
    events: {A: {event: "instructions:u", period: 32}}
    steps: [{count: {A: 100}}, {expect: {A.samples: 2}}]
