about: Each sample holds the latest branches, on every kind of branch record.
cpu: skylake-x

events:
  B: {event: "branches/branch_type=any/u", period: 1003}

steps:
  - count: {B: 5100}
  - expect: {B.samples: 5}

cases:
  - {cpu: haswell}
  - {cpu: sapphirerapids}
  - {cpu: lunarlake}
  - {cpu: zen4}
