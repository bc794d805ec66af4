format: 1
about: Intel Sapphire Rapids, with perfmon version 5, PEBS format 4 and eight topdown metrics
vendor: intel
microcode: 0x2b000603
threads-per-core: 2
threads-per-l3: 40
max-cpus: 40
l3-bytes: 38400KiB
cpuid:
  0x0: [0x20, 0, 0, 0]
  0x1: [0x000806f8, 0x800, 0x8004, 0xbfebfbff]
  0x7.0: [2, 0x1810, 0, 0xffdd4430]
  0x7.1: [0x1c30, 0, 0, 0]
  0xa: [0x08300805, 0, 0xf, 0x8604]
  0xf.0: [0, 159, 0, 0x2]
  0xf.1: [8, 40960, 159, 0x7]
  0x1c: [0x4000000b, 0x7, 0x7, 0]
  0x80000000: [0x80000008, 0, 0, 0]
perf-capabilities: 0xf4ff
counters: 0xf_000000ff
pebs-counters: 0xf_000000ff
precise-counters: 0x1_00000001
slots-per-cycle: 6
topdown-metrics: 8
events: {cycles: 0x3c, instructions: 0xc0, cache-references: 0x4f2e, cache-misses: 0x412e,
         branches: 0xc4, branch-misses: 0xc5, bus-cycles: 0x013c, ref-cycles: 0x0300}
fixed-events: [0xc0, 0x3c, 0x013c, 0x01a4]
cycle-events: [0x3c, 0x013c]
aliases: {0x0100: 0xc0, 0x01c0: 0xc0, 0x0200: 0x3c, 0x0300: 0x013c, 0x0400: 0x01a4,
          0x012b: 0x012a}
storage:
  MISC_ENABLE: {at: 0x1a0, value: 0x850089}
  OFFCORE_RSP: {at: 0x1a6, count: 2}
  DEBUGCTL: 0x1d9
  PEBS_LD_LAT_THRESHOLD: 0x3f6
  PEBS_FRONTEND: 0x3f7
  ARCH_LBR_INFO: {at: 0x1200, count: 32}
  ARCH_LBR_CTL: 0x14ce
  ARCH_LBR_DEPTH: {at: 0x14cf, value: 32}
  ARCH_LBR_FROM: {at: 0x1500, count: 32}
  ARCH_LBR_TO: {at: 0x1600, count: 32}
