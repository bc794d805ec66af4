about: A CPU's event has memory for the call stack of each task, also of a newer one, and frees it.
cpu: skylake-x
tasks: [main, child]
golden: false

events:
  A: {event: "cycles/call-graph=lbr/u", period: 1000, cpu: 0}
  B: "branches:u"

steps:
  - fork: child
  - repeat:
      times: 3
      steps:
        - switch: child
        - run: {cycles: 1500, rates: {B: 1/50}}
        - switch: main
        - run: {cycles: 1500, rates: {B: 1/50}}
  - exit: child

cases:
  - cpu: sapphirerapids
