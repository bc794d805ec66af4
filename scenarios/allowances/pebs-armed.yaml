# The count is 1001, but the cycle that took the counter past zero has only armed PEBS.
about: A PEBS event ends between a cycle of several occurrences and the one that would trigger it.
cpu: skylake-x
golden: false

events:
  A: {event: "r81d0:upp", period: 1000}

steps:
  - count: {A: 999}
  - run: {cycles: 1, rates: {A: 2}}
  - disable: A
