about: A child's copy of a software event stays with the core type of a group that is gone.
cpu: alderlake
cpus: [atom, core]
tasks: [main, second]
golden: false

events:
  B: {event: cpu-clock, task: main, attr: {inherit: 1}}
  C: {event: "cpu_atom/r81d0/u", group: B, attr: {inherit: 1}}
  E: {event: cpu-clock, group: B, attr: {inherit: 1}}

steps:
  - close: B
  - fork: second
  - {exec: second, cpu: 1}
