about: A task is preempted in a page fault, and comes back with its thread's copy of the event.
cpu: icelake-x
tasks: [main, other, child]
golden: false

events:
  A: {event: "page-faults:u", task: main, attr: {inherit: 1}}

steps:
  - thread: child
  - count: {A: 1}
    during:
      - at: {in: __perf_sw_event, before: entry}
        do: [{switch: other}, {switch: child}]
  - read: A
  - expect: {A.read: 1}
