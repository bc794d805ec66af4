about: A task is preempted while its exit closes an event that only its mapping held.
cpu: skylake-x
tasks: [main, other]
golden: false

events:
  A: {event: "branches:u", period: 1000}

steps:
  - close-fd: A
  - exit: main
    during: [{at: anywhere, do: [{switch: other}]}]
