# A's count follows its snapshot. With the bug, the driver goes on to read the counter, which the
# assist has reset to less than the snapshot, and A leaps by about 2^48.
about: A frequency-mode PEBS event counts on between its overflow and its snapshot (7da9960b59fb).
cpu: lunarlake
needs: [pebs-counter-snapshots]
hardware: {assist-delay: 1}  # with precise distribution, nothing else lies between the two
golden: false

events:
  A: {event: "r81d0:upp", freq: 1000, sample: [ip, read]}
  B: {event: "branches:u", group: A}

steps:
  - overflow: A
  - count: {A: 1}
  - expect: {A.samples: 1}
  - read: A

cases:
  - {patch: [../undo/snapshot-count-backwards.cocci], fails: exact}
