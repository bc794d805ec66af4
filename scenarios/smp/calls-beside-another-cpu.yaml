about: A call changes what belongs to another CPU, which uses it at each point of the call.
cpu: haswell
cpus: 2
tasks: [main, other]
golden: false

# The table by which two threads of a core keep such events apart.
events:
  A: {event: "r81d0:u", cpu: 0}
  B: {event: "r82d0:u", cpu: 1, start: disabled}

steps:
  - disable: A
    during: [{at: anywhere, do: [{enable: B, cpu: 1}]}]

cases:
  # The room for merging the events of nested cgroups.
  - cgroups: [a, a/b]
    events:
      A: {event: page-faults, cpu: 1, cgroup: a}
      B: {event: page-faults, cpu: 1, cgroup: a/b, start: closed}
    steps:
      - move: {other: a/b}
      - {open: B, cpu: 0, during: [{at: anywhere, do: [{switch: other, cpu: 1}]}]}
  # The context of a CPU that goes offline.
  - cpus: 3
    events: &leaving
      A: {event: page-faults, cpu: 1}
      B: {event: minor-faults, cpu: 1}
    steps: [{offline: 1, during: [{at: anywhere, do: [{close: A, cpu: 2}]}]}]
  - {cpus: 3, events: *leaving, steps: [{offline: 1, during: [{at: anywhere, do: [{read: A, cpu: 2}]}]}]}
  - {events: *leaving, steps: [{close: A, cpu: 0, during: [{at: anywhere, do: [{offline: 1, cpu: 1}]}]}]}
