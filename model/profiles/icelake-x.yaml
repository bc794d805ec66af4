format: 1
base: haswell
about: Intel Ice Lake-SP, with perfmon version 5, PEBS format 4 and four topdown metrics
microcode: 0x0d0003e7
threads-per-l3: 72
max-cpus: 72
l3-bytes: 54MiB
cpuid:
  0x0: [0x1b, 0, 0, 0]
  0x1: [0x000606a6, 0x800, 0x8004, 0xbfebfbff]
  0x7.0: [0, 0x1810, 0, 0xbc040412]
  0xa: [0x08300805, 0, 0xf, 0x8604]
  0xf.0: [0, 287, 0, 0x2]
  0xf.1: [8, 73728, 287, 0x7]
perf-capabilities: 0xf4c5
counters: 0xf_000000ff
pebs-counters: 0xf_000000ff
precise-counters: 0x1_00000000
precise-events: []
slots-per-cycle: 5
topdown-metrics: 4
fixed-events: [0xc0, 0x3c, 0x013c, 0x01a4]
aliases: {0x0400: 0x01a4}
storage:
  PEBS_FRONTEND: 0x3f7
  LBR_FROM: {at: 0x680, count: 32}
  LBR_TO: {at: 0x6c0, count: 32}
  LBR_INFO: {at: 0xdc0, count: 32}
