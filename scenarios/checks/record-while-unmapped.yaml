about: A PEBS record with branches is drained while its event has no ring.
cpu: lunarlake
cpus: 2
golden: false

events:
  A: {event: "branches:up", period: 100, sample: [branch_stack], task: main, attr: {branch_sample_type: 133121}}

steps:
  - assist: A
  - munmap: A
  - {switch: main, cpu: 1}
  - assist: A
  - mmap: A
