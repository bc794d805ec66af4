about: Two CPUs change one list, or one walks it while the other changes it.
cpu: skylake-x
cpus: 2
tasks: [main, other]
golden: false

# The writers of a ring.
events:
  ring: {event: page-faults, period: 1000}
  A: minor-faults
  B: major-faults

steps:
  - ioctl: {B: SET_OUTPUT, arg: ring}
  - close: B
    during: [{at: anywhere, do: [{ioctl: {A: SET_OUTPUT, arg: ring}, cpu: 1}]}]

cases:
  - steps:
      - ioctl: {A: SET_OUTPUT, arg: ring}
      - ioctl: {B: SET_OUTPUT, arg: ring}
      - munmap: ring
        during: &close [{at: anywhere, do: [{close: B, cpu: 1}]}]
  - steps:
      - ioctl: {A: SET_OUTPUT, arg: ring}
      - munmap: ring
        during: [{at: anywhere, do: [{ioctl: {A: SET_OUTPUT, arg: -1}, cpu: 1}]}]
  # The events that a task has opened.
  - events: &owned
      A: {event: page-faults, task: other}
      B: {event: minor-faults, task: other}
      C: {event: major-faults, cpu: 1, start: closed}
    steps: [{prctl: disable, during: *close}]
  - {events: *owned, steps: [{prctl: enable, during: *close}]}
  - {events: *owned, steps: [{open: C, cpu: 0, during: *close}]}
  - {events: *owned, steps: [{exit: main, during: *close}]}
  # The PMUs of a CPU's context, which a tick walks for its events in frequency mode.
  - events:
      A: {event: "cycles:u", freq: 1000, cpu: 1}
      B: {event: page-faults, cpu: 1, start: closed}
    steps: [{open: B, cpu: 0, during: [{at: anywhere, do: [{tick: 1, cpu: 1}]}]}]
