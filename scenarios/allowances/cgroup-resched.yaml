about: A CPU's time stands still while it changes from one cgroup's events to another's.
cpu: skylake-x
tasks: [main, other]
cgroups: [a]

events:
  inside: {event: "cycles:u", cpu: 0, cgroup: a}
  all: {event: page-faults, cpu: 0}

steps:
  - move: {other: a}
  - repeat: {times: 20, steps: [{switch: other}, {switch: main}]}
  - read: all
