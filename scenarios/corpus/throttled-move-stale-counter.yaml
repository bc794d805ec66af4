# A's count is what its two counters counted for it. With the bug, A takes over X's last value too.
about: A throttled event is moved to another counter before the tick restarts it (f1cac6ac62d2).
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 2000}
tasks: [main, other]

events:
  X: "r00c5:u"
  A: {event: "r00c4:u", period: 1000}
  B: {event: "r01c4:u", task: other}

steps:
  - count: {X: 12345}
  - close: X           # frees counter 0
  - count: {A: 5000}
  - expect: {A.throttled: true}
  - switch: other      # scheduling B moves A to counter 0
  - tick: 1
  - expect: {A.throttled: false}
  - count: {A: 500}
  - read: A

cases:
  - {patch: [../undo/throttled-move-stale-counter.cocci], fails: exact}
