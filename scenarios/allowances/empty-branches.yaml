about: A sample is taken before the branch records have filled.
cpu: haswell
golden: false

events:
  A: {event: branch-misses, period: 100, sample: [branch_stack], attr: {branch_sample_type: 8}}

steps:
  - overflow: A
