about: An event is disabled while its record, which raised no PMI, waits for that of an earlier one.
cpu: skylake-x
hardware: {threshold-pmi: when-clear}

events:
  A: {event: "branches:up", freq: 1000}
  B: {event: "r82d0:up", period: 100}

steps:
  - pmi: hold
  - assist: B
  - assist: A
  - disable: A
  - pmi: deliver
  - expect: {A.samples: 0, B.samples: 1}

cases:
  - {hardware: {threshold-pmi: on-crossing}}
  - {hardware: {threshold-pmi: every-record}}
