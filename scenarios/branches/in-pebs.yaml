about: A precise sample has the branches up to its record.
cpu: sapphirerapids

events:
  B: {event: "branches/branch_type=any/upp", period: 1003}

steps:
  - count: {B: 5100}

cases:
  - {cpu: skylake-x}
  - {cpu: icelake-x}
  - {cpu: pantherlake, needs: [arch-pebs]}
