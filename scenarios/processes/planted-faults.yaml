# Passes on the stock kernel, and fails with faults planted in it.
about: Each check on processes fires.
cpu: skylake-x
golden: false
tasks: [main, child]

events:
  A: {event: "branches:u", task: main, cpu: 0, period: 1000, attr: {inherit: 1, inherit_thread: 1, comm: 1, sigtrap: 1, remove_on_exec: 1}}
  wide: {event: "branches:u", cpu: 0, start: closed}

steps:
  - thread: child
  - rename: main
  - overflow: A
  - exit: child
  - poll: A

cases:
  - {patch: planted-faults.cocci, fails: [inheritance], steps: [{thread: child}]}
  - {patch: planted-faults.cocci, fails: [side-band], steps: [{rename: main}]}
  - {patch: planted-faults.cocci, fails: [signals], steps: [{overflow: A}]}
  - patch: planted-faults.cocci
    fails: [wakeups]
    events: {A: {event: "branches:u", task: child, period: 1000}}
    steps: [{exit: child}, {poll: A}]
  - {patch: planted-faults.cocci, fails: [no-disclosure], steps: [{setuid: main}, {open: wide}]}
