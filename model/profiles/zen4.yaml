format: 1
about: AMD EPYC 9654, with PerfMonV2 and memory-controller counters
vendor: amd
microcode: 0x0a101148
threads-per-core: 2
threads-per-l3: 16
max-cpus: 192
l3-bytes: 32MiB
cpuid:
  0x0: [0x10, 0, 0, 0]
  0x1: [0x00a10f11, 0x800, 0, 0x178bfbff]
  0x6: [0, 0, 0x1, 0]
  0x7.0: [0, 0x1000, 0, 0]
  0xf.0: [0, 255, 0, 0x2]
  0xf.1: [20, 64, 255, 0x7]
  0x80000000: [0x80000028, 0, 0, 0]
  0x80000001: [0x00a10f11, 0, 0x75c237ff, 0]
  0x80000007: [0, 0, 0, 0x4000]
  0x80000008: [0, 0x79bef25f, 0, 0]
  0x8000001b: [0xbff, 0, 0, 0]
  # The real part also offers BMEC, which the model lacks.
  0x80000020.0: [0, 0x16, 0, 0]
  0x80000022: [0x7, 0x00304106, 0xfff, 0]
counters: 0x3f
uncore: {l3-counters: 6, fabric-counters: 16, memory-controllers: 12, counters-per-controller: 4}
events: {cycles: 0x76, instructions: 0xc0, cache-references: 0xff60, cache-misses: 0x0964,
         branches: 0xc2, branch-misses: 0xc3, stalled-cycles-frontend: 0xa9, ref-cycles: 0x100000120}
cycle-events: [0x76, 0x100000120]
storage:
  DEBUGCTL: 0x1d9
  LBR_SELECT: 0xc000010e
  DBG_EXTN_CFG: 0xc000010f
  HWCR: 0xc0010015
  SAMP_BR: {at: 0xc0010300, count: 32}
