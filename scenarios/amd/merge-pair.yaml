# Passes. The FLOP event takes an even counter and its odd neighbour, so B gets counter 2.
about: A large-increment event runs on a MERGE pair.
cpu: zen2

events:
  flops: "cpu/event=0x03,umask=0xff/u"
  B: "branches:u"

steps:
  - run: {cycles: 1000, rates: {flops: 64, B: 1}}
  - read: flops
  - read: B
  - expect: {flops.read: 64_000, flops.counter: 0, B.read: 1000, B.counter: 2}
