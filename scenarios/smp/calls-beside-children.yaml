# The cases with the fixes meet findings on the stock kernel.
about: A child forks or exits on another CPU, at each point of a call on the event that it inherits.
cpu: skylake-x
cpus: 2
tasks: [main, child, second]
golden: false

events:
  A: {event: "mem:0x1000:w", task: main, attr: {inherit: 1}}

steps:
  - &fork {repeat: {times: 1, steps: [{fork: child}, {fork: second}, {switch: child, cpu: 1}]}}
  - ioctl: {A: MODIFY_ATTRIBUTES}
    during: &exit [{at: anywhere, do: [{exit: child, cpu: 1}]}]

cases:
  - {with-fixes: true, steps: [*fork, {read: A, during: *exit}]}
  - steps: [*fork, {disable: A, during: *exit}]
  - {with-fixes: true, steps: [*fork, {close: A, during: *exit}]}
  - events:
      A: {event: page-faults, task: main, attr: {inherit: 1, read_format: 15}}
    steps: [*fork, {read: A, during: *exit}]
  - steps:
      - *fork
      - exit: main
      - {poll: A, cpu: 0, during: *exit}
  - {with-fixes: true, steps: [*fork, {exit: second, cpu: 0, during: *exit}]}
  - steps:
      - fork: child
      - {switch: child, cpu: 1}
      - read: A
        during: [{at: anywhere, do: [{fork: second, cpu: 1}]}]
