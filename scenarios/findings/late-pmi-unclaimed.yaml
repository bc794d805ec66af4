# Stock Linux 7.3.8 fails `no-unknown-nmi`. The overflow's status bit is gone when its NMI comes,
# because the event was stopped or an earlier NMI served it, and Intel's handler has no window for
# late NMIs as AMD's has. It rests on one hardware assumption: that a PMI can be very late.
about: A PMI arrives after its overflow has been dealt with.
cpu: skylake-x
golden: false

events:
  A: {event: "branches:u", period: 1000}

steps:
  - pmi: hold
  - overflow: A
  - nmi: other
  - count: {A: 1}
  - pmi: deliver

fails: no-unknown-nmi

cases:
  - cpu: lunarlake
    steps: [{pmi: hold}, {overflow: A}, {close: A}, {pmi: deliver}]
