# Passes. Each event counts its own occurrences and none of the others'.
about: Every counter is in use at once.
cpu: zen4

events:
  E1: "r0160:u"
  E2: "r0260:u"
  E3: "r0360:u"
  E4: "r0460:u"
  E5: "r0560:u"
  E6: "r0660:u"

steps:
  - count: {E1: 10, E2: 20, E3: 30, E4: 40, E5: 50, E6: 60}
  - read: E1
  - read: E2
  - read: E3
  - read: E4
  - read: E5
  - read: E6
  - expect: {E1: 10, E2: 20, E3: 30, E4: 40, E5: 50, E6: 60}
