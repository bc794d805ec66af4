about: An event lives as long as a descriptor or a mapping holds it.
cpu: skylake-x
tasks: [main, child]

events:
  A: {event: "branches:u", period: 1000}

steps:
  - dup: A
  - close-fd: A
  - count: {A: 1000}
  - madvise: A
  - fork: child
  - munmap: A
  - close-fd: A
  - count: {A: 1000}
  - expect: {A.samples: 2}
  - exit: child

cases:
  # prctl() switches the events that the task has opened.
  - steps:
      - prctl: disable
      - count: {A: 1000}
      - prctl: enable
      - count: {A: 300}
      - read: A
      - expect: {A.read: 300}
