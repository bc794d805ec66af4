# Each event has one sample. With the bug, throttling the group empties B's slot in the table of
# events, where the drain then looks for B.
about: One PEBS record throttles a group whose other member has a record waiting (7e772a93eb61).
cpu: icelake-x
sysctl: {perf_event_max_sample_rate: 1000}

events:
  A: {event: "r81d0:upp", period: 100, attr: {wakeup_events: 1}}
  B: {event: "r82d0:upp", period: 100, attr: {wakeup_events: 1}, group: A}

steps:
  - pmi: hold
  - assist: A
  - assist: B
  - pmi: deliver
  - expect: {nmis: 1}

cases:
  - {patch: [../undo/pebs-group-throttle-null.cocci], fails: no-crash}
