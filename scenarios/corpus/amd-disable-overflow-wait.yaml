# The driver waits for the NMI before it removes A, which has one sample. With the bug, the NMI
# finds no event and nobody claims it.
about: A task is switched out while its counter's NMI is on its way (914123fa3904, 3966c3feca3f).
cpu: zen2
hardware: {pmi-skid: 60000}   # 20 microseconds; the driver waits for up to 50
tasks: [main, other]

events:
  A: {event: "branches:u", period: 1000, task: main}

steps:
  - overflow: A
  - switch: other
  - expect: {nmis: 1}

cases:
  - {patch: [../undo/amd-disable-overflow-wait.cocci], fails: no-unknown-nmi}
