# A's short record is drained before B makes the records longer, so each event has one sample.
# With the bug, the next drain meets a record of the wrong size.
about: A context switch changes the PEBS record format while the buffer holds a record (b752ea0c28e3).
cpu: sapphirerapids
tasks: [main, other]

events:
  A: {event: "r81d0:upp", period: 100}
  B: {event: "r82d0:upp", period: 100, sample: [ip, addr], task: other}

steps:
  - switch: other
    during:
      - at: {in: __perf_event_task_sched_in, before: entry}
        do: [{assist: A}]
  - assist: B

cases:
  - {patch: [../undo/pebs-data-cfg-no-flush.cocci], fails: no-lost}
  # The first fix drained only if all events were large-PEBS ones, which B now is not (9f3de72a0c37).
  - &frequency
    events:
      A: {event: "r81d0:upp", period: 100}
      B: {event: "r82d0:upp", freq: 1000, sample: [ip, addr], task: other}
  - {<<: *frequency, patch: [../undo/pebs-data-cfg-large-only.cocci], fails: no-lost}
