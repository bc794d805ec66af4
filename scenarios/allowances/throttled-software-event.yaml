about: A page fault may count or not if its group is throttled or restarted before the driver comes to it.
cpu: icelake-x
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  A: {event: branches, period: 1000}
  faults: {event: "page-faults:u", period: 1, group: A}

steps:
  - count: {faults: 1}
    during:
      - at: {in: do_perf_sw_event, before: entry}
        do: [{overflow: A}]
  - read: faults
  - expect: {faults.read: 0}

cases:
  # It is counted, but gets no sample.
  - steps:
      - count: {faults: 1}
        during:
          - at: {in: perf_swevent_overflow, before: entry}
            do: [{overflow: A}]
      - read: faults
      - expect: {faults.read: 1, faults.samples: 0}
  # Its sample erases its own mark, but it stands still until the leader's makes the tick restart it.
  - steps:
      - count: {faults: 2}
        during:
          - at: {in: __perf_event_overflow, before: entry}
            do: [{overflow: A}]
      - tick: 1
      - count: {faults: 1}
      - read: faults
      - expect: {faults.read: 2}
  - steps:
      - overflow: A
      - count: {faults: 1}
        during:
          - at: {in: do_perf_sw_event, before: entry}
            do: [{tick: 1}]
      - read: faults
      - expect: {faults.read: 1}
