about: A clock stays with the type of core of a hardware member that it once had.
cpu: lunarlake
cpus: [core, atom]
tasks: [main, other]
golden: false

events:
  clock: {event: task-clock, task: other}
  B: {event: "cpu_core/branches/u", group: clock}

steps:
  - close: B
  - {switch: other, cpu: 1}
  - {run: {cycles: 100us}, cpu: 1}
  - read: clock
  - expect: {clock.read: 0}
