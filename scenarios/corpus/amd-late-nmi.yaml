# The first NMI serves both overflows, and the driver claims the second although it finds nothing
# to do. With the bug, nobody claims it.
about: An NMI arrives after an earlier one has served its overflow (6d3edaae16c6, df4d29732fda).
cpu: zen2
hardware: {pmi-skid: 30000}

events:
  A: {event: "branches:u", period: 1000}
  B: {event: "branch-misses:u", period: 20000}

steps:
  - overflow: A
  - overflow: B
  - run: {cycles: 60000}
  - expect: {nmis: 2, A.samples: 1, B.samples: 1}

cases:
  - {patch: [../undo/amd-late-nmi.cocci], fails: no-unknown-nmi}
  # Without the core counter extension the window was empty, so a tick closed it (73a4c02f94a9).
  - &legacy
    cpu: {base: zen2, cpuid: {0x80000001: [0x00830f10, 0, 0x754237ff, 0]}}
    hardware: {pmi-skid: 9e6}
    steps:
      - overflow: A
      - run: {cycles: 2ms}
      - overflow: B
      - run: {cycles: 4ms}
      - expect: {nmis: 2, A.samples: 1, B.samples: 1}
  - {<<: *legacy, patch: [../undo/amd-late-nmi-window.cocci], fails: no-unknown-nmi}
