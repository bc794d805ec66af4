about: A client's boxes have one enable for all, and its memory controllers are in memory.
cpu: alderlake

events:
  C: {event: "uncore_cbox_1/event=0x34,umask=0x1/"}
  A: {event: "uncore_arb_0/event=0x81,umask=0x1/"}
  K: {event: "uncore_clock/clockticks/"}
  M: {event: "uncore_imc_1/event=0x22/"}

steps:
  - count: {C: 100, A: 200, K: 300, M: 400}
  - close: A
  - count: {C: 5}
  - expect: {C.truth: 105, K.truth: 300, M.truth: 400}
