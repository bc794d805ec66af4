# Passes. 7 events share 6 counters, so each sits out one round in 7.
about: More events than counters take turns, one rotation a tick.
cpu: zen4

events:
  E1: "r0160:u"
  E2: "r0160:u"
  E3: "r0160:u"
  E4: "r0160:u"
  E5: "r0160:u"
  E6: "r0160:u"
  E7: "r0160:u"

steps:
  - repeat:
      times: 7
      steps:
        - count: {E1: 100}
        - tick: 1
  - read: E1
  - read: E2
  - read: E3
  - read: E4
  - read: E5
  - read: E6
  - read: E7
  - expect: {E1: 600, E2: 600, E3: 600, E4: 600, E5: 600, E6: 600, E7: 600}
