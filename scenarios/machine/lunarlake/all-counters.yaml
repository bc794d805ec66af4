# Passes. Each event counts its own occurrences and none of the others'.
about: Every counter is in use at once.
cpu: lunarlake

events:
  E1: "r0124:u"
  E2: "r0224:u"
  E3: "r0324:u"
  E4: "r0424:u"
  E5: "r0524:u"
  E6: "r0624:u"
  E7: "r0724:u"
  E8: "r0824:u"
  E9: "r0924:u"
  E10: "r0a24:u"
  instructions: "instructions:u"
  cycles: "cycles:u"
  reference: "ref-cycles:u"

steps:
  - count: {E1: 10, E2: 20, E3: 30, E4: 40, E5: 50, E6: 60, E7: 70, E8: 80, E9: 90, E10: 100}
  - count: {instructions: 7}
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
  - read: instructions
  - read: cycles
  - read: reference
  - expect: {E1: 10, E2: 20, E3: 30, E4: 40, E5: 50, E6: 60, E7: 70, E8: 80, E9: 90, E10: 100}
  - expect: {instructions: 7, cycles: 557, reference: 557}
