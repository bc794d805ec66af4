about: The page of an event that finds no counter at a switch leaves out the time that its task slept.
cpu: skylake-x
tasks: [main, other]
golden: false

events:
  A: {event: "branches:uDe", task: main}
  B: {event: "branches:u", task: main}

steps:
  - mmap: B
  - run: {cycles: 30000}
  - switch: other
  - run: {cycles: 300000}
  - switch: main
  - rdpmc: B
  - expect: {B: 0}

cases:
  - {patch: ../seeded/waiting-page-stale.cocci, fails: time-exact}
