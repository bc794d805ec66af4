about: poll() says that there is data, and then that the task has gone.
cpu: skylake-x
tasks: [main, other]

events:
  A: {event: "branches:u", task: other, period: 1000, attr: {wakeup_events: 1}}

steps:
  - poll: A
  - expect: {A.poll: 0}
  - switch: other
  - count: {A: 1000}
  - poll: A
  - expect: {A.poll: 0x41}  # POLLIN and POLLRDNORM
  - exit: other
  - poll: A
  - expect: {A.poll: 0x10}  # POLLHUP
