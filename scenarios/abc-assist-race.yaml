# A is a plain counter, B a PEBS event whose records snapshot A, and C another PEBS event.
# The stock driver drains B's records before it handles A's overflow: one NMI, and A ends at 5.
# Without that drain, a second NMI applies the old snapshots: A is 7, and ends at 2^48 + 5.
about: A's overflow interrupt arrives while the PEBS buffer still holds older snapshots of A.
cpu: lunarlake
needs: [pebs-counter-snapshots]

events:
  B: {event: "cpu/event=0xd0,umask=0x81/upp", period: 100, sample: [ip, read]}
  A: {event: "branches:u", period: 4, group: B}
  C: {event: "cpu/event=0xd0,umask=0x82/upp", period: 100}

steps:
  - fill-pebs: {with: C, room: 3}
  - count: {A: 1}
  - assist: B          # the record holds A=1
  - count: {A: 2, C: 1}
  - assist: B          # the record holds A=3
  - overflow: A        # A's PMI, at A=4
  - expect: {A: 4}
  - count: {A: 1}
  - assist: C          # the third record: C's PMI, unless the buffer was drained
  - disable: B
  - expect: {A: 5}

cases:
  - {patch: [undo/early-drain.cocci], fails: monotonic}
  - {patch: [undo/early-drain.cocci], fails: exact}
