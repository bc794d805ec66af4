about: Each overflow sends a SIGTRAP to the task that caused it.
cpu: skylake-x
tasks: [main, other]

events:
  A: {event: "branches:u", task: main, period: 1000, attr: {sigtrap: 1, remove_on_exec: 1, inherit: 1}, cpu: 0}

steps:
  - thread: other
  - count: {A: 2500}
  - switch: other
  - count: {A: 1000}
  - expect: {A.signals: 3}

cases:
  # With fcntl(), it is a SIGIO. A refresh runs out after so many.
  - events:
      A: {event: "branches:u", task: main, period: 1000, start: disabled}
    steps:
      - fcntl: A
      - ioctl: {A: REFRESH, arg: 2}
      - count: {A: 5000}
      - expect: {A.signals: 2, A.samples: 2}
