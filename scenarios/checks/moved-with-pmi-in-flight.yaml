about: An event moves to another counter while its PMI is on the way, and so gets no sample.
cpu: icelake-x
hardware: {pmi-skid: 200}
tasks: [main, other]
golden: false

events:
  A: {event: "instructions:u", start: disabled}
  B: {event: "branch-misses:u", freq: 100}
  C: {event: "cpu/event=0xb7,umask=0x1/u", task: main}

steps:
  - switch: other
  - overflow: B
  - enable: A

cases:
  # The NMI lands before the new counter starts, and writes it once more for a stale status bit.
  - cpu: skylake-x
    hardware: {pmi-skid: 0}
    events:
      leader: {event: "r81d0:u"}
      plain: {event: "r82d0:u"}
      leaving: {event: "r81d0:u", period: 100, group: leader}
      moving: {event: "branch-misses:u", period: 100}
      waiting: {event: "branches:u"}
    steps:
      - pmi: hold
      - count: {leader: 100, moving: 100}
      - tick: 1
        during:
          - at: {in: x86_perf_event_set_period, before: "wrmsr A_PMC2"}
            do: [{pmi: deliver}]
