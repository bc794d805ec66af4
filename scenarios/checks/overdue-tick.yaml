about: A tick that makes up for a long time without any does not close AMD's window on a PMI.
cpu: zen4
hardware: {pmi-skid: 2000}
golden: false

events:
  A: {event: "branches:u", period: 1000}
  B: "branch-misses:u"

steps:
  - count: {B: 1e10}
  - overflow: A
  - nmi: other
  - run: {cycles: 1}
  - expect: {nmis: 2, A.samples: 1}
