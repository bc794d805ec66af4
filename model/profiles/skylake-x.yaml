format: 1
about: Intel Skylake-SP, with perfmon version 4 and PEBS format 3
vendor: intel
microcode: 0x02007006
threads-per-core: 2
threads-per-l3: 48
max-cpus: 48
l3-bytes: 33MiB
cpuid:
  0x0: [0x16, 0, 0, 0]
  0x1: [0x00050654, 0x800, 0x8004, 0xbfebfbff]
  0x7.0: [0, 0x1810, 0, 0x9c002400]
  0xa: [0x07300404, 0, 0, 0x603]
  0xf.0: [0, 191, 0, 0x2]
  0xf.1: [0, 98304, 191, 0x7]
  0x80000000: [0x80000008, 0, 0, 0]
perf-capabilities: 0x33c5
counters: 0x7_0000000f
pebs-counters: 0xf
precise-counters: 0x2
precise-events: [0x01c0]
events: {cycles: 0x3c, instructions: 0xc0, cache-references: 0x4f2e, cache-misses: 0x412e,
         branches: 0xc4, branch-misses: 0xc5, bus-cycles: 0x013c, ref-cycles: 0x0300}
fixed-events: [0xc0, 0x3c, 0x013c]
cycle-events: [0x3c, 0x013c]
aliases: {0x0100: 0xc0, 0x01c0: 0xc0, 0x0200: 0x3c, 0x0300: 0x013c}
storage:
  TSX_FORCE_ABORT: 0x10f
  MISC_ENABLE: {at: 0x1a0, value: 0x850089}
  OFFCORE_RSP: {at: 0x1a6, count: 2}
  LBR_SELECT: 0x1c8
  LBR_TOS: 0x1c9
  DEBUGCTL: 0x1d9
  PEBS_LD_LAT_THRESHOLD: 0x3f6
  PEBS_FRONTEND: 0x3f7
  LBR_FROM: {at: 0x680, count: 32}
  LBR_TO: {at: 0x6c0, count: 32}
  LBR_INFO: {at: 0xdc0, count: 32}
