# Stock Linux 7.3.8 fails `monotonic`. read() has taken the time when A's sample brings the clock up
# to a later one, and then applies its own. It rests on no hardware assumption.
about: A sample reads a clock in the middle of that clock's update.
cpu: skylake-x
golden: false

events:
  A: {event: "branches:u", period: 1000, sample: [ip, read]}
  clock: {event: task-clock, group: A}

steps:
  - read: clock
    during:
      - at: {in: task_clock_event_update, before: entry}
        do: [{overflow: A}]

fails: monotonic

cases:
  - events:
      A: {event: "branches:u", period: 1000, sample: [ip, read]}
      clock: {event: cpu-clock, group: A}
    steps:
      - read: clock
        during:
          - at: {in: cpu_clock_event_update, before: text local64_xchg}
            do: [{overflow: A}]
