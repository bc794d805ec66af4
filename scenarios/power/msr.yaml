about: The msr PMU follows a task from one CPU's counters to another's.
cpu: skylake-x
cpus: 2
tasks: [main, other]

events:
  T: {event: "msr/tsc/"}
  A: {event: "msr/aperf/", task: main}

steps:
  - run: {cycles: 1000000}
  - switch: other
  - run: {cycles: 1000000}
  - {switch: main, cpu: 1}
  - {run: {cycles: 1000000}, cpu: 1}
  - read: T
  - read: A
  - expect: {A.read: 2000000..2010000, T.read: 3000000..3020000}

cases:
  - {cpu: zen4}
