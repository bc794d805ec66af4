about: A precise event of an AMD core is given to IBS.
cpu: zen4

events:
  P: {event: "cycles:p", period: 50000}
  M: {event: "cycles:P", period: 50000, start: closed}
  B: {event: "branches:p", period: 50000, start: closed}

steps:
  - count: {P: 260000}
  - expect: {P.samples: 5}
  - close: P
  - open: M
  - count: {M: 260000}
  - expect: {M.samples: 5}
  - {open: B, returns: ENOENT}
