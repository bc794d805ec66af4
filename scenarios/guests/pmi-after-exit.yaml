about: A guest is left before the PMI of its overflow comes.
cpu: haswell
golden: false

events:
  B: {event: "cycles:u", period: 100}

steps:
  - vm: enter
  - pmi: hold
  - overflow: B
  - switch: main
