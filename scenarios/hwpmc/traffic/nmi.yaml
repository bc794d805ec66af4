# Passes. The first `expect` has what starting the PMCs took. With n rows overflowed, the NMI adds
# 1 read and n+3 writes on v2. On the legacy path it adds n reads and 3n writes, beside n RDPMCs.
about: MSR accesses in one NMI, with one to six sampling PMCs that overflow together.
cpu: zen4
driver: hwpmc

events:
  A: &pmc {event: "branches:u", period: 1000}

steps:
  - expect: {msr_reads: 1, msr_writes: 3}
  - &overflow {overflow: A}
  - expect: {nmis: 1, msr_reads: 2, msr_writes: 7}

cases:
  - options: {path: v2}
    events: {A: *pmc, B: *pmc}
    steps:
      - expect: {msr_reads: 2, msr_writes: 6}
      - *overflow
      - expect: {nmis: 1, msr_reads: 3, msr_writes: 11}
  - options: {path: v2}
    events: {A: *pmc, B: *pmc, C: *pmc}
    steps:
      - expect: {msr_reads: 3, msr_writes: 9}
      - *overflow
      - expect: {nmis: 1, msr_reads: 4, msr_writes: 15}
  - options: {path: v2}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc}
    steps:
      - expect: {msr_reads: 4, msr_writes: 12}
      - *overflow
      - expect: {nmis: 1, msr_reads: 5, msr_writes: 19}
  - options: {path: v2}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc, E: *pmc}
    steps:
      - expect: {msr_reads: 5, msr_writes: 15}
      - *overflow
      - expect: {nmis: 1, msr_reads: 6, msr_writes: 23}
  - options: {path: v2}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc, E: *pmc, F: *pmc}
    steps:
      - expect: {msr_reads: 6, msr_writes: 18}
      - *overflow
      - expect: {nmis: 1, msr_reads: 7, msr_writes: 27}
  - options: {path: legacy}
    events: {A: *pmc}
    steps:
      - expect: {msr_reads: 0, msr_writes: 2}
      - *overflow
      - expect: {nmis: 1, msr_reads: 1, msr_writes: 5}
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc}
    steps:
      - expect: {msr_reads: 0, msr_writes: 4}
      - *overflow
      - expect: {nmis: 1, msr_reads: 2, msr_writes: 10}
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc, C: *pmc}
    steps:
      - expect: {msr_reads: 0, msr_writes: 6}
      - *overflow
      - expect: {nmis: 1, msr_reads: 3, msr_writes: 15}
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc}
    steps:
      - expect: {msr_reads: 0, msr_writes: 8}
      - *overflow
      - expect: {nmis: 1, msr_reads: 4, msr_writes: 20}
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc, E: *pmc}
    steps:
      - expect: {msr_reads: 0, msr_writes: 10}
      - *overflow
      - expect: {nmis: 1, msr_reads: 5, msr_writes: 25}
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc, E: *pmc, F: *pmc}
    steps:
      - expect: {msr_reads: 0, msr_writes: 12}
      - *overflow
      - expect: {nmis: 1, msr_reads: 6, msr_writes: 30}
