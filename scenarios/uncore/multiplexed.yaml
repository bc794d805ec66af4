about: Three events take turns on the two counters of a box.
cpu: skylake-x
golden: false

events:
  A: {event: "uncore_irp_0/event=0x1/"}
  B: {event: "uncore_irp_0/event=0x2/"}
  C: {event: "uncore_irp_0/event=0x3/"}

steps:
  - run: {cycles: 30ms, rates: {A: 0.01, B: 0.01, C: 0.01}}
  - read: C
