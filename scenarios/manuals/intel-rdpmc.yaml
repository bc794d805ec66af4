# RDPMC takes a type in bits 31:16 and an index below it, and gives the counter's 48 bits with zeros
# above. An unknown type or index faults, and so does the "fast" bit 31 of older processors.
cpu: skylake-x
driver: none

steps:
  - wrmsr: {A_PMC0: 0xff00_0000_00a0, A_PMC3: 0xa3, PMC1: 0x8000_00a1}
  - wrmsr: {FIXED_CTR0: 0xff00_0000_00f0, FIXED_CTR2: 0xf2}
  - rdpmc: 0
  - expect: {value: 0xff00_0000_00a0}
  - rdpmc: 1
  - expect: {value: 0xffff_8000_00a1}
  - rdpmc: 3
  - expect: {value: 0xa3}
  - rdpmc: 0x4000_0000
  - expect: {value: 0xff00_0000_00f0}
  - rdpmc: 0x4000_0002
  - expect: {value: 0xf2}

  # 32 is the place of fixed counter 0 in GLOBAL_CTRL, and means nothing here.
  - {rdpmc: 32, returns: GP}
  - {rdpmc: 64, returns: GP}
  - {rdpmc: 0x100, returns: GP}
  - {rdpmc: 0x1_0000, returns: GP}
  - {rdpmc: 0x4000_0020, returns: GP}
  - {rdpmc: 0x6000_0000, returns: GP}
  - {rdpmc: 0x8000_0000, returns: GP}
  - {rdpmc: 0xc000_0000, returns: GP}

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
  # Type 0x2000 is PERF_METRICS, where there is one.
  - steps: [{rdpmc: 0x2000_0000, returns: GP}]
  - {cpu: alderlake, cpus: [atom], steps: [{rdpmc: 0x2000_0000, returns: GP}]}
  - cpu: icelake-x
    steps:
      - wrmsr: {FIXED_CTR3: 255_000, PERF_METRICS: 0x7f_40_30_10}
      - rdpmc: 0x2000_0000
      - expect: {value: 0x7f_40_30_10}
      - {rdpmc: 0x2000_0001, returns: GP}
