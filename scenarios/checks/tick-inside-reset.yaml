about: AMD's test for an overflow, in a tick inside a reset, is not what the reset clears.
cpu: zen2
golden: false

events:
  A: {event: "instructions:u", freq: 1000}
  E: {event: "cycles:u", group: A}

steps:
  - ioctl: {A: RESET, arg: group}
    during:
      - at: {in: x86_perf_event_update, after: rdpmc, hit: 2}
        do: [{count: {E: 1}}, {tick: 1}]
