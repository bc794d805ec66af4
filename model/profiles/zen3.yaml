format: 1
base: zen2
about: AMD EPYC 7713, with six core counters and no global registers
microcode: 0x0a0011d5
threads-per-l3: 16
l3-bytes: 32MiB
cpuid:
  0x1: [0x00a00f11, 0x800, 0, 0x178bfbff]
  0x80000000: [0x80000023, 0, 0, 0]
  0x80000001: [0x00a00f11, 0, 0x75c237ff, 0]
  0x80000008: [0, 0x91bef75f, 0, 0]
storage:
  DBG_EXTN_CFG: 0xc000010f
  SAMP_BR: {at: 0xc0010300, count: 32}
