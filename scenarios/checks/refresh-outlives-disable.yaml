about: The limit that REFRESH sets still holds after the event is disabled and enabled.
cpu: skylake-x
golden: false

events:
  clock: {event: cpu-clock, period: 100us}

steps:
  - ioctl: {clock: REFRESH, arg: 1}
  - disable: clock
  - enable: clock
  - tick: 1
  - read: clock
  - expect: {clock.samples: 1}
