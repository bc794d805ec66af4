about: A late PMI lets the PEBS buffer fill twice.
cpu: icelake-x
hardware: {pmi-skid: 10000}
with-fixes: true
golden: false

events:
  A: {event: "branches:up", period: 100, sample: [branch_stack], attr: {branch_sample_type: 69632}}
  B: {event: "branches:u", sample: [branch_stack], attr: {branch_sample_type: 51201}}

steps:
  - count: {B: 20000}
  - run: {cycles: 3000000}
  - run: {cycles: 3000000}
  - count: {B: 10000}
