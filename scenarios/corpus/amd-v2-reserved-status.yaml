# The handler serves A and ignores the reserved bit, apart from a hint to update the microcode.
# With the bug, it warns of an overflow on an inactive counter.
about: An overflow also sets a reserved status bit, as with early Zen 4 microcode (599522d9d2e1).
cpu: zen4
hardware: {reserved-status: set}

events:
  A: {event: "branches:u", period: 1000}

steps:
  - count: {A: 2000}
  - expect: {A.samples: 2}

cases:
  - {patch: [../undo/amd-v2-reserved-status.cocci], fails: no-warn}
