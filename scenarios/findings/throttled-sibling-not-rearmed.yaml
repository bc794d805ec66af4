# Stock Linux 7.3.8 fails `no-stuck`: B never samples again. A's sample throttles the group before
# the handler comes to B's overflow, and the tick restarts B from past zero without a reload.
# It rests on one hardware assumption: that simultaneous overflows share a PMI.
about: Two members of a group overflow together, and the first throttles both.
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 2000}

events:
  A: {event: "branches:u", period: 1000}
  B: {event: "branches:u", period: 1000, group: A}

steps:
  - count: {A: 2000}
  - expect: {A.throttled: 1}
  - tick: 1
  - count: {A: 500}

fails: no-stuck

cases:
  - {patch: [fixes/unthrottle.cocci], fails: none}
  # The period ioctl restarts the group as the tick does.
  - steps: [{count: {A: 2000}}, {period: {A: 1000}}, {count: {A: 500}}]
