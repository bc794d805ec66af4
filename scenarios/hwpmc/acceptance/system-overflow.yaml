# Passes. Each of the five periods ends in one NMI and one sample, on the first CPU and the last.
about: A system-wide overflow reaches the NMI handler.
cpu: zen4
cpus: 192
driver: hwpmc

events:
  first: {event: "ex_ret_instr:u", period: 10_000, cpu: 0}
  last: {event: "ex_ret_instr:u", period: 10_000, cpu: 191}

steps:
  - count: {first: 25_000, last: 30_000}
  - expect: {first.samples: 2, last.samples: 3, nmis: 5}
  - {expect: {msr.GLOBAL_STATUS: 0, msr.GLOBAL_CTL: 0b1}, cpu: 191}

cases:
  - {hardware: {pmi-skid: 40}, steps: [{count: {last: 35_000}}, {expect: {last.samples: 3}}]}
  - {options: {path: legacy}, steps: [{count: {last: 30_000}}, {expect: {last.samples: 3}}]}
