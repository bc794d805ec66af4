# Passes. 5 events share 4 counters, so each sits out one round in 5.
about: More events than counters take turns, one rotation a tick.
cpu: skylake-x

events:
  E1: "r0124:u"
  E2: "r0124:u"
  E3: "r0124:u"
  E4: "r0124:u"
  E5: "r0124:u"

steps:
  - repeat:
      times: 5
      steps:
        - count: {E1: 100}
        - tick: 1
  - read: E1
  - read: E2
  - read: E3
  - read: E4
  - read: E5
  - expect: {E1: 400, E2: 400, E3: 400, E4: 400, E5: 400}
