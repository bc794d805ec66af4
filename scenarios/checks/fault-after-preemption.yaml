about: A task that has preempted a system call takes a page fault.
cpu: skylake-x
tasks: [main, other]
golden: false

events:
  A: "branches:u"
  faults: {event: page-faults, task: other}

steps:
  - read: A
    during:
      - at: {in: perf_event_read, before: entry}
        do: [{switch: other}, {count: {faults: 1}}]
  - read: faults
  - expect: {faults.read: 1}
