about: The PMI of a PEBS record comes a whole period late, and that period gets no sample.
cpu: icelake-x
hardware: {pmi-skid: 150}

events:
  A: {event: "branches:up", period: 100, attr: {wakeup_events: 1}}

steps:
  - count: {A: 330}
  - expect: {A.samples: 1}
