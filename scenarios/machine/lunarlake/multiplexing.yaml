# Passes. 11 events share 10 counters, so each sits out one round in 11.
about: More events than counters take turns, one rotation a tick.
cpu: lunarlake

events:
  E1: "r0124:u"
  E2: "r0124:u"
  E3: "r0124:u"
  E4: "r0124:u"
  E5: "r0124:u"
  E6: "r0124:u"
  E7: "r0124:u"
  E8: "r0124:u"
  E9: "r0124:u"
  E10: "r0124:u"
  E11: "r0124:u"

steps:
  - repeat:
      times: 11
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
  - read: E8
  - read: E9
  - read: E10
  - read: E11
  - expect: {E1: 1000, E2: 1000, E3: 1000, E4: 1000, E5: 1000, E6: 1000, E7: 1000, E8: 1000, E9: 1000, E10: 1000, E11: 1000}
