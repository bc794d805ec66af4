format: 1
about: AMD EPYC 7742, with six core counters and no global registers
vendor: amd
microcode: 0x0830107c
threads-per-core: 2
threads-per-l3: 8
max-cpus: 128
l3-bytes: 16MiB
cpuid:
  0x0: [0x10, 0, 0, 0]
  0x1: [0x00830f10, 0x800, 0, 0x178bfbff]
  0x6: [0, 0, 0x1, 0]
  0x7.0: [0, 0x1000, 0, 0]
  0xf.0: [0, 255, 0, 0x2]
  0xf.1: [0, 64, 255, 0x7]
  0x80000000: [0x80000020, 0, 0, 0]
  0x80000001: [0x00830f10, 0, 0x75c237ff, 0]
  0x80000007: [0, 0, 0, 0x4000]
  0x80000008: [0, 0x018ef757, 0, 0]
  0x8000001b: [0x3ff, 0, 0, 0]
  0x80000020.0: [0, 0x2, 0, 0]
counters: 0x3f
uncore: {l3-counters: 6, fabric-counters: 4}
events: {cycles: 0x76, instructions: 0xc0, cache-references: 0xff60, cache-misses: 0x0964,
         branches: 0xc2, branch-misses: 0xc3, stalled-cycles-frontend: 0xa9}
cycle-events: [0x76]
storage:
  DEBUGCTL: 0x1d9
  HWCR: 0xc0010015
