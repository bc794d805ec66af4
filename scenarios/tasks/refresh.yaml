# Passes. The second sample uses up the refresh, and irq_work then disables the event.
about: A refreshed event stops itself after so many samples.
cpu: skylake-x

events:
  A: {event: "branches:u", period: 1000, start: disabled}

steps:
  - ioctl: {A: REFRESH, arg: 2}
  - count: {A: 5000}
  - expect: {A.samples: 2, A: 2000}
