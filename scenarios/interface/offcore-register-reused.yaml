about: An event that has left gives its offcore response register to the next.
cpu: skylake-x
golden: false

events:
  A: "cpu/event=0xb7,umask=0x1,offcore_rsp=0x10001/u"
  B: "cpu/event=0xb7,umask=0x1,offcore_rsp=0x10002/u"
  C: {event: "cpu/event=0xb7,umask=0x1,offcore_rsp=0x10004/u", start: closed}

steps:
  - close: A
  - open: C
  - count: {C: 100}
  - read: C
  - expect: {C.read: 100, msr.0x1a6: 0x10004}
