# From perf_event_open(2), on PERF_EVENT_IOC_REFRESH.
about: An event whose refresh has run out is disabled, so neither a switch nor a tick starts it again.
cpu: skylake-x
tasks: [main, other]
golden: false

events:
  A: {event: "branches:u", period: 1000, task: main, start: disabled}
  faults: {event: page-faults, task: main}

steps:
  - ioctl: {A: REFRESH, arg: 2}
  - count: {A: 5000}
  - switch: other
  - switch: main
  - tick: 1
  - count: {A: 5000, faults: 3}
  - expect: {A.samples: 2}
  - ioctl: {A: REFRESH, arg: 1}
  - count: {A: 5000}
  - expect: {A.samples: 3}

cases:
  - cpu: zen2
  - events:
      A: {event: page-faults, period: 1, task: main, start: disabled}
    steps:
      - ioctl: {A: REFRESH, arg: 2}
      - count: {A: 4}
      - switch: other
      - switch: main
      - count: {A: 4}
      - expect: {A.samples: 2}
