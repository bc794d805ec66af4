about: At each point of a call, another CPU uses the same event or switches its task.
cpu: skylake-x
cpus: 2
tasks: [main, other, third]
golden: false

events:
  # It keeps the hardware reserved, so that no call sends an IPI to set that up.
  elsewhere: {event: "cycles:u", cpu: 1}
  A: {event: "branches:u", task: other}
  B: {event: "instructions:u", task: other}

steps:
  - read: A
    during: [{at: anywhere, do: [{switch: other, cpu: 1}, {count: {A: 10}, cpu: 1}]}]
  - read: A

cases:
  - steps:
      - read: A
        during: [{at: anywhere, do: [{disable: A, cpu: 1}]}]
  - steps:
      - read: A
        during: [{at: anywhere, do: [{close: B, cpu: 1}]}]
  - steps:
      - disable: A
        during: [{at: anywhere, do: [{switch: other, cpu: 1}]}]
      - {count: {A: 10}, cpu: 1}
  - steps:
      - disable: A
      - enable: A
        during: [{at: anywhere, do: [{switch: other, cpu: 1}]}]
      - {count: {A: 10}, cpu: 1}
  - steps:
      - close: A
        during: [{at: anywhere, do: [{switch: other, cpu: 1}]}]
      - {count: {B: 10}, cpu: 1}
  - steps:
      - close: A
      - open: A
        during: [{at: anywhere, do: [{switch: other, cpu: 1}]}]
      - {count: {A: 10}, cpu: 1}
  - steps:
      - close: A
      - close: B
      - open: A
        during: [{at: anywhere, do: [{open: B, cpu: 1}]}]
  - steps:
      - close: A
        during: [{at: anywhere, do: [{close: B, cpu: 1}]}]
  - with-fixes: true  # the stock kernel reads the times without the lock
    steps:
      - {switch: other, cpu: 1}
      - switch: third
        cpu: 1
        during: [{at: anywhere, do: [{read: A, cpu: 0}]}]
  - steps:
      - close: A
        during: [{at: anywhere, do: [{offline: 1, cpu: 1}]}]
  # Software events of a CPU, whose table goes with the last of them.
  - events:
      A: {event: page-faults, cpu: 1}
      B: {event: minor-faults, cpu: 1}
    steps:
      - close: B
      - close: A
        during: [{at: anywhere, do: [{count: {A: 1}, cpu: 1}]}]
  # A ring goes while its event samples.
  - events:
      A: {event: "branches:u", period: 1000, cpu: 1, sample: [ip, callchain]}
    steps:
      - close: A
        during: [{at: anywhere, do: [{count: {A: 1000}, cpu: 1}]}]
