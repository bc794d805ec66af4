# A write to PMCn keeps bits 31:0 and sign-extends them to 48 bits. A_PMCn is the same counter, takes
# all 48 bits, and faults on more. So does a fixed counter.
cpu: skylake-x
driver: none

steps:
  - wrmsr: {PMC1: 0x7fff_ffff}
  - expect: {msr.PMC1: 0x7fff_ffff, msr.A_PMC1: 0x7fff_ffff}
  - wrmsr: {PMC1: 0x8000_0000}
  - expect: {msr.PMC1: 0xffff_8000_0000, msr.A_PMC1: 0xffff_8000_0000}
  - wrmsr: {PMC1: 0xffff_ffff_1357_9bdf}
  - expect: {msr.PMC1: 0x1357_9bdf, msr.A_PMC1: 0x1357_9bdf}
  - wrmsr: {PMC1: 0x1234_9000_0001}
  - expect: {msr.PMC1: 0xffff_9000_0001}

  - wrmsr: {A_PMC1: 0x8000_0000}
  - expect: {msr.PMC1: 0x8000_0000, msr.A_PMC1: 0x8000_0000}
  - wrmsr: {A_PMC1: 0xfedc_1357_9bdf}
  - {wrmsr: {A_PMC1: 2^48}, returns: GP}
  - {wrmsr: {A_PMC1: 2^64-1}, returns: GP}
  - expect: {msr.PMC1: 0xfedc_1357_9bdf, msr.A_PMC1: 0xfedc_1357_9bdf, msr.PMC0: 0, msr.PMC2: 0}

  - wrmsr: {FIXED_CTR0: 0x8000_0000, FIXED_CTR1: 0xfedc_1357_9bdf}
  - {wrmsr: {FIXED_CTR1: 2^48}, returns: GP}
  - expect: {msr.FIXED_CTR0: 0x8000_0000, msr.FIXED_CTR1: 0xfedc_1357_9bdf}

cases:
  - {cpu: haswell}
  - {cpu: icelake-x}
  - {cpu: sapphirerapids}
  - {cpu: alderlake, cpus: [core]}
  - {cpu: alderlake, cpus: [atom]}
  - {cpu: lunarlake, cpus: [core]}
  - {cpu: lunarlake, cpus: [atom]}
  - {cpu: pantherlake, cpus: [core]}
  - {cpu: pantherlake, cpus: [atom]}
  # Without bit 13 of PERF_CAPABILITIES there is no A_PMCn.
  - cpu: {base: skylake-x, perf-capabilities: 0x13c5}
    steps:
      - {wrmsr: {0x4c1: 0}, returns: GP}
      - {rdmsr: 0x4c1, returns: GP}
      - wrmsr: {PMC0: 0x8000_0000}
      - expect: {msr.PMC0: 0xffff_8000_0000}
  # The addresses of version 6 reach the same registers at full width.
  - cpu: lunarlake
    steps:
      - wrmsr: {0x1904: 0x1234_8000_0000, 0x1905: 0x300c0, 0x1984: 0x4321_8000_0000}
      - {wrmsr: {0x1904: 2^48}, returns: GP}
      - expect: {msr.0xc2: 0x1234_8000_0000, msr.0x187: 0x300c0, msr.0x30a: 0x4321_8000_0000}
