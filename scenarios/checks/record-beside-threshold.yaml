about: A record that is written in the cycle of the threshold waits for its PMI too.
cpu: skylake-x
hardware: {simultaneous-assists: separate, threshold-pmi: on-crossing}
tasks: [main, other]
golden: false

events:
  B: {event: "r82d0:up", period: 200, attr: {wakeup_events: 1}, task: other}
  D: {event: "r82d0:up", freq: 100}
  E: {event: "r82d0:up", period: 200}

steps:
  - switch: other
  - pmi: hold
  - assist: D
  - switch: main
