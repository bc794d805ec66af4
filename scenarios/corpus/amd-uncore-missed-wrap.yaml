# A timer reads the counter after a minute, so A is exact. With the bug, the only read finds a
# difference of more than 2^47 and takes it for a negative one.
about: An L3 counter, which cannot interrupt, goes unread for 70 seconds (6d937e044bc9).
golden: false
cpu: zen2

events:
  A: "amd_l3/event=0x04,umask=0xff/"

steps:
  - run: {cycles: 70s, rates: {A: 700}}
  - read: A
  - expect: {A.truth: 2^47..}

cases:
  - {patch: [../undo/amd-uncore-missed-wrap.cocci], fails: exact}
