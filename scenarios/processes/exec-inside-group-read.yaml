about: An exec removes a child's leader while its parent's group is read.
cpu: lunarlake
cpus: 2
with-fixes: true
tasks: [main, child]
golden: false

events:
  A: {event: "branches:u", task: main, attr: {inherit: 1, read_format: 8, remove_on_exec: 1}}
  B: {event: "ref-cycles:u", group: A, attr: {inherit: 1}}
  D: {event: "r81d0:u", task: main}

steps:
  - fork: child
  - switch: child
  - count: {D: 1}
  - read: A
    cpu: 1
    during:
      - at: {in: perf_read_group, before: "call mutex_lock", hit: 2}
        do: [{exec: child}]
