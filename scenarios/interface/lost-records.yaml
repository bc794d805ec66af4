about: A ring that was paused or full tells its reader how many records it has lost.
cpu: skylake-x
golden: false

events:
  A: {event: "branches:u", period: 1000, sample: [ip, tid, time, id], pages: 1, drain: manual}

steps:
  - ioctl: {A: PAUSE_OUTPUT, arg: 1}
  - count: {A: 3000}
  - ioctl: {A: PAUSE_OUTPUT, arg: 0}
  - count: {A: 6000}
  - repeat: {times: 2, steps: [{tick: 1}, {count: {A: 60000}}]}
  - drain: A
  - count: {A: 6000}
  - expect: {A.lost: 4..}

cases:
  - {patch: planted-faults.cocci, fails: record-format}
