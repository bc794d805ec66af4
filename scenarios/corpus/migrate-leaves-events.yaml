# Both events move to CPU 1 and end at 150. With the bug, only the first moves.
about: The CPU that owns two L3 events goes offline (e76b36b4be71).
cpu: zen2
cpus: 2

events:
  A: "amd_l3/event=0x04,umask=0xff/"
  B: "amd_l3/event=0x06,umask=0x01/"

steps:
  - count: {A: 100, B: 100}
  - offline: 0
  - {count: {A: 50, B: 50}, cpu: 1}
  - read: A
  - read: B

cases:
  - {patch: [../undo/migrate-leaves-events.cocci], fails: no-stuck}
