about: Another CPU uses a task's events at each point of its fork, exec or exit.
cpu: skylake-x
cpus: 2
tasks: [main, child]
golden: false

events:
  A: {event: page-faults, task: main, attr: {inherit: 1}}
  B: {event: minor-faults, task: main, attr: {inherit: 1}, start: closed}

steps:
  - fork: child
    during: [{at: anywhere, do: [{read: A, cpu: 1}]}]

cases:
  - steps: [{fork: child, during: &open [{at: anywhere, do: [{open: B, cpu: 1}]}]}]
  - steps: [{fork: child, during: &close [{at: anywhere, do: [{close: A, cpu: 1}]}]}]
  - steps: [{fork: child, during: &disable [{at: anywhere, do: [{disable: A, cpu: 1}]}]}]
  - {tasks: [main], with-fixes: true, steps: [{exit: main, during: *close}]}  # see put-ctx-reads-freed
  - {tasks: [main], steps: [{exit: main, during: *disable}]}
  - tasks: [main]
    events: &removed
      A: {event: page-faults, task: main, attr: {remove_on_exec: 1}}
      B: {event: minor-faults, task: main, start: closed}
    steps: [{exec: main, during: *close}]
  - {tasks: [main], events: *removed, steps: [{exec: main, during: *open}]}
