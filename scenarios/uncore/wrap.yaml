about: A timer polls a box, so that a counter's wraps are not lost.
cpu: alderlake
golden: false

events:
  C: {event: "uncore_cbox_0/event=0x34/"}

steps:
  - run: {cycles: 200s, rates: {C: 60}}
  - read: C
