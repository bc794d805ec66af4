about: A CPU's timer goes on firing during a tick, although another lane's IPI was held up there.
cpu: skylake-x
cpus: 2
golden: false
explore: {preemptions: 1}

events:
  A: {event: cpu-clock, period: 100us, cpu: 0}

steps:
  - parallel:
      0: [{tick: 1}]
      1: [{read: A}]
  - expect: {A.samples: 9..10}
