# Stock Linux 7.3.8 fails `no-stuck`: B never samples again. Throttling clears the enable bit of
# B's counter, and the tick sets it again without re-arming a counter that has overflowed but has
# no record yet. It rests on one hardware assumption, which is not the default: that a change to a
# counter's control bits disarms PEBS.
about: A PEBS event's group is throttled between its overflow and its record.
cpu: skylake-x
hardware: {armed-after-select: disarms}
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  A: {event: "branch-misses:u", period: 100}
  B: {event: "r81d0:up", period: 100, group: A}

steps:
  - overflow: B
  - overflow: A
  - tick: 1
  - count: {B: 5}

fails: no-stuck

cases:
  - {hardware: {armed-after-select: survives}, fails: none}
  - {patch: [fixes/unthrottle.cocci], fails: none}
