about: A REFRESH runs out after its event's leader was closed, or with an overflow on its way.
cpu: zen2
golden: false

events:
  A: "branch-misses:u"
  B: {event: "branches:u", period: 100, group: A}

steps:
  - ioctl: {B: REFRESH, arg: 1}
  - close: A
  - count: {B: 200}
  - expect: {B.samples: 1}

cases:
  - hardware: {pmi-skid: 40}
    events:
      B: {event: instructions, freq: 1000}
    steps: [{ioctl: {B: REFRESH, arg: 1}}]
