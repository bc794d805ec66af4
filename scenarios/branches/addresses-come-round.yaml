about: Two branches that are recorded in a row have one address, as so many came between them.
cpu: zen5
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  A: {event: "branches:u", period: 2147483647}
  C: {event: "branches:u", period: 4, sample: [branch_stack], attr: {branch_sample_type: 8257}}

steps:
  - overflow: A
  - prctl: disable
  - count: {A: 6442450940}
  - prctl: enable
  - overflow: A
