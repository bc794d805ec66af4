about: A page fault's sample reads its whole group, with interrupts on.
cpu: skylake-x
golden: false

events:
  A: {event: page-faults, period: 1, sample: [read], task: main, attr: {read_format: 15}}
  B: {event: "branches:u", group: A}

steps:
  - count: {B: 10}
  - count: {A: 2}
  - expect: {A.samples: 2}
