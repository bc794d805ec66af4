# Each read includes the periods that the hardware reloaded. With the bug, they are missing, and
# the lower raw value of the second read looks like a wrap.
about: A large-PEBS event is read late in one period and early in another (d31fc13fdcb2, ceb90d9e0248).
cpu: skylake-x

events:
  A: {event: "r81d0:upp", period: 1000, sample: [ip, tid]}

steps:
  - count: {A: 900}
  - read: A
  - count: {A: 2200}
  - expect: {nmis: 0}
  - read: A

cases:
  - {patch: [../undo/pebs-reload-count.cocci], fails: exact}
  - {patch: [../undo/pebs-reload-read.cocci], fails: exact}
