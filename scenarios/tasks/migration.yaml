# Passes. The event follows its task, and the software events see the moves.
about: A sampled task moves between CPUs.
cpu: skylake-x
cpus: 2
tasks: [worker, other]

events:
  A: {event: "branches:u", period: 100, task: worker, sample: [ip, tid, cpu]}
  moves: {event: cpu-migrations, task: worker}
  switches: {event: context-switches, task: worker}

steps:
  - count: {A: 150}
  - {switch: worker, cpu: 1}
  - count: {A: 100}
  - {count: {A: 1000}, cpu: 0}
  - {switch: other, cpu: 1}
  - {count: {A: 1000}, cpu: 1}
  - {switch: worker, cpu: 0}
  - count: {A: 50}
  - read: A
  - expect: {A.read: 300, A.samples: 3, moves: 2, switches: 2}
