# Passes. For n rows, v2 takes n reads and 3n+2 writes. The legacy path takes 51n reads and 3n
# writes, or 2n reads if bit 15 of each count happens to be set, as in the last case.
about: MSR accesses for one switch in and one switch out, with one to six counting PMCs.
cpu: zen4
driver: hwpmc
tasks: [shell, ls]

events:
  A: &pmc {event: "branches:u", task: ls}

steps:
  - &in {switch: ls}
  - &out {switch: shell}
  - expect: {msr_reads: 1, msr_writes: 5}

cases:
  - options: {path: v2}
    events: {A: *pmc, B: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 2, msr_writes: 8}}]
  - options: {path: v2}
    events: {A: *pmc, B: *pmc, C: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 3, msr_writes: 11}}]
  - options: {path: v2}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 4, msr_writes: 14}}]
  - options: {path: v2}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc, E: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 5, msr_writes: 17}}]
  - options: {path: v2}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc, E: *pmc, F: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 6, msr_writes: 20}}]
  - options: {path: legacy}
    events: {A: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 51, msr_writes: 3}}]
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 102, msr_writes: 6}}]
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc, C: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 153, msr_writes: 9}}]
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 204, msr_writes: 12}}]
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc, E: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 255, msr_writes: 15}}]
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc, E: *pmc, F: *pmc}
    steps: [*in, *out, {expect: {msr_reads: 306, msr_writes: 18}}]
  - options: {path: legacy}
    events: {A: *pmc, B: *pmc, C: *pmc, D: *pmc, E: *pmc, F: *pmc}
    steps: [*in, {count: {A: 0x8000}}, *out, {expect: {msr_reads: 12, msr_writes: 18}}]
