# Both records are credited to A, the only PEBS event. With the bug, the drain counts them as A's,
# fails to find them again, and follows a null pointer.
about: Haswell writes PEBS records whose status field is empty (d88d05a9e0b6).
cpu: haswell
hardware: {record-status: empty}

events:
  A: {event: "r81d0:upp", period: 1000}

steps:
  - assist: A
  - assist: A
  - read: A
  - expect: {A.samples: 2}

cases:
  - {patch: [../undo/pebs-zero-status.cocci], fails: no-crash}
