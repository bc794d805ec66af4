about: A counter whose PMI is held is not taken round all its 48 bits by a second `overflow`.
cpu: icelake-x

events:
  A: {event: "branches:u", period: 100}

steps:
  - pmi: hold
  - overflow: A
  - overflow: A
  - pmi: deliver
  - expect: {A: 100, A.samples: 1}
