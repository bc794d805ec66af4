about: The mapped page gives an event's times, also when it has waited for a counter.
cpu: skylake-x
tasks: [main, other]
golden: false

events:
  A: {event: "branches:u", task: main}
  B: {event: "branches:u", task: main, attr: {exclusive: 1}}

steps:
  - mmap: A
  - run: {cycles: 30000}
  - rdpmc: A
  - switch: other
  - run: {cycles: 30000}
  - switch: main
  - repeat: {times: 4, steps: [{run: {cycles: 3000000}}, {rdpmc: A}]}
  - expect: {A.page.cap_user_time: 1, A.page.cap_user_time_zero: 1, A.page.pmc_width: 48}

cases:
  - cpu: zen4
  - {patch: planted-faults.cocci, fails: time-exact}
