format: 1
base: zen4
about: AMD EPYC 9655, with PerfMonV2 and memory-controller counters
microcode: 0x0b002116
cpuid:
  0x1: [0x00b00f21, 0x800, 0, 0x178bfbff]
  0xf.0: [0, 4095, 0, 0x2]
  0xf.1: [20, 64, 4095, 0x7]
  0x80000001: [0x00b00f21, 0, 0x75c237ff, 0]
  0x8000001b: [0x81bff, 0, 0, 0]
  # The real part also offers BMEC and ABMC, which the model lacks.
  0x80000020.0: [0, 0x56, 0, 0]
