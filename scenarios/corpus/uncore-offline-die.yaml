# The second table is skipped. With the bug, its boxes go past the end of their array.
about: A package that has not booted still has its discovery table (7b568e9eba2f).
golden: false
cpu: sapphirerapids
hardware: {unbooted-package: present}

events:
  M: {event: "uncore_m2m_0/event=0x1/"}

steps:
  - count: {M: 10}

cases:
  - {patch: [../undo/uncore-offline-die.cocci], fails: no-crash}
