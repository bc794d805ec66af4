about: A read of an inherited event adds up the parent, a living child and one that has exited.
cpu: skylake-x
tasks: [main, child, grandchild]

events:
  A: {event: "branches:u", task: main, attr: {inherit: 1}}
  B: {event: "branch-misses:u", task: main}

steps:
  - count: {A: 100, B: 10}
  - fork: child
  - switch: child
  - count: {A: 20, B: 10}
  - fork: grandchild
  - switch: grandchild
  - count: {A: 3, B: 10}
  - exit: grandchild
  - switch: main
  - read: A
  - read: B
  - expect: {A.read: 123, B.read: 10}

cases:
  - {cpu: zen4}
  - {cpu: lunarlake}
  # Only threads inherit.
  - events:
      A: {event: "branches:u", task: main, attr: {inherit: 1, inherit_thread: 1}}
    steps:
      - fork: child
      - thread: grandchild
      - switch: child
      - count: {A: 20}
      - switch: grandchild
      - count: {A: 3}
      - read: A
      - expect: {A.read: 3}
  # Two tasks whose events are all inherited exchange them at a switch.
  - events:
      A: {event: "branches:u", task: main, attr: {inherit: 1, inherit_stat: 1}}
    steps:
      - thread: child
      - count: {A: 100}
      - switch: child
      - count: {A: 20}
      - switch: main
      - count: {A: 3}
      - exit: child
      - read: A
      - expect: {A.read: 123}
