about: A pinned event that does not fit tells its reader, and can be enabled again once it does.
cpu: skylake-x
golden: false

events:
  A: {event: "branches:uDe"}
  B: {event: "branches:uD", period: 1000, start: disabled}

steps:
  - fcntl: B
  - enable: B
  - poll: B
  - expect: {B.signals: 1, B.poll: 0x8}
  - close: A
  - disable: B
  - enable: B
  - count: {B: 500}
  - read: B
  - expect: {B.read: 500}
