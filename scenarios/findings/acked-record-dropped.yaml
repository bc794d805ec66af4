# Stock Linux 7.3.8 fails `no-lost`. The handler of B's overflow acknowledges A's status bit too, so
# A's record names no counter, and with two PEBS events the drain drops it without a report.
# It rests on two hardware assumptions: that PEBS stays armed when its status bit is cleared, and
# that a record of format 2 has only the bits that GLOBAL_STATUS has.
about: A PMI comes between the overflow of a PEBS counter and its record.
cpu: haswell

events:
  A: {event: "branches:up", period: 1000}
  B: {event: "branches:u", period: 1000}
  C: {event: "r81d0:upp", period: 1000}

steps:
  - count: {A: 1500}

fails: no-lost
seen-on: 7.3.8

cases:
  # The overflow, the acknowledgement and the record all fall within one NMI.
  - cpu: haswell
    events:
      A: {event: "r82d0:u", period: 100}
      B: {event: "r81d0:uD", freq: 100}
      C: {event: "instructions:p", period: 200, group: A, attr: {wakeup_events: 1}}
      D: {event: "r81d0:u", attr: {exclude_guest: 1}}
      F: {event: "r81d0:u"}
      G: {event: "branches:u"}
      H: {event: "cpu/event=0xcd,umask=0x1/p", period: 100}
    steps:
      - reset: A
      - set: {sysctl.perf_event_max_sample_rate: 100000}
      - tick: 4
      - nmi: other
    fails: no-lost
    golden: false
