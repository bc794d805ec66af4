about: A traced branch has the address of an earlier one that was not traced.
cpu: pantherlake
with-fixes: true
golden: false

events:
  A: {event: "branches:up", freq: 1, sample: [branch_stack], attr: {branch_sample_type: 41}}
  B: {event: "branches:u", sample: [branch_stack], attr: {branch_sample_type: 4096}}
  D: {event: "branches:u", period: 1}

steps:
  - assist: A
  - run: {cycles: 100000, rates: {A: "1/100000"}}
