about: Overflows whose PMI is held for two ticks count toward the limit of a third.
cpu: alderlake
with-fixes: true
golden: false

events:
  A: {event: "r81d0:up", period: 100}
  C: {event: "r81d0:up", period: 10000, sample: [read]}
  B: {event: "branches:up", period: 100, sample: [branch_stack], attr: {branch_sample_type: 131136}}

steps:
  - pmi: hold
  - assist: C
  - tick: 2
  - pmi: deliver
  - overflow: C
