# Passes. Each event counts its own occurrences and none of the others'.
about: Every counter is in use at once.
cpu: skylake-x

events:
  E1: "r0124:u"
  E2: "r0224:u"
  E3: "r0324:u"
  E4: "r0424:u"
  instructions: "instructions:u"
  cycles: "cycles:u"
  reference: "ref-cycles:u"

steps:
  - count: {E1: 10, E2: 20, E3: 30, E4: 40}
  - count: {instructions: 7}
  - read: E1
  - read: E2
  - read: E3
  - read: E4
  - read: instructions
  - read: cycles
  - read: reference
  - expect: {E1: 10, E2: 20, E3: 30, E4: 40}
  - expect: {instructions: 7, cycles: 107, reference: 107}
