about: The buffer fills while its PMI is held, after reads have turned BTS off and on.
cpu: pantherlake
golden: false

events:
  A: {event: "branches:u", period: 1}
  B: {event: "instructions:up", period: 100}

steps:
  - pmi: hold
  - repeat:
      times: 20
      steps: [{count: {A: 200}}, {read: B}]
