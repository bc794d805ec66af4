about: A task visits a CPU on which its event with call stacks does not run.
cpu: lunarlake
cpus: 2
with-fixes: true
golden: false

events:
  A: {event: "r81d0:up", freq: 1000, sample: [branch_stack], task: main, cpu: 0, attr: {branch_sample_type: 2049}}
  B: {event: "branches:u", freq: 1000}
  D: {event: "branch-misses:u", sample: [branch_stack], task: main, attr: {branch_sample_type: 57344}}

steps:
  - overflow: B
  - {switch: main, cpu: 1}
  - {switch: main, cpu: 0}
  - assist: A
