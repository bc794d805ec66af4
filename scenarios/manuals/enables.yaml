# A counter counts only in the rings that it names, and only while its own enable and its global
# enable are both set. Each piece of work is 100 user and 10 kernel instructions.
cpu: skylake-x
driver: none
events: {U: "instructions:u", K: "instructions:k"}

steps:
  # User, kernel, both and neither.
  - wrmsr: {PERFEVTSEL0: 0x4100c0, PERFEVTSEL1: 0x4200c0, PERFEVTSEL2: 0x4300c0}
  - wrmsr: {PERFEVTSEL3: 0x4000c0, FIXED_CTR_CTRL: 0x012, GLOBAL_CTRL: 0x7_0000000f}
  - &work {count: {U: 100, K: 10}}
  - expect: {msr.PMC0: 100, msr.PMC1: 10, msr.PMC2: 110, msr.PMC3: 0}
  - expect: {msr.FIXED_CTR0: 100, msr.FIXED_CTR1: 10, msr.FIXED_CTR2: 0}

  # Counter 0 loses its own enable; counter 1 and fixed counter 0 lose their global ones.
  - wrmsr: {PERFEVTSEL0: 0x0100c0, GLOBAL_CTRL: 0x6_0000000d}
  - *work
  - expect: {msr.PMC0: 100, msr.PMC1: 10, msr.PMC2: 220, msr.FIXED_CTR0: 100, msr.FIXED_CTR1: 20}
  - wrmsr: {PERFEVTSEL0: 0x4100c0, GLOBAL_CTRL: 0x1_00000003}
  - *work
  - expect: {msr.PMC0: 200, msr.PMC1: 20, msr.PMC2: 220, msr.FIXED_CTR0: 200, msr.FIXED_CTR1: 20}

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
  # PerfMonV2 starts with every global enable set, so code for older parts works unchanged.
  - &amd
    cpu: zen2
    steps:
      - repeat: &amd-rings
          times: 1
          steps:
            - wrmsr: {PERF_CTL0: 0x4100c0, PERF_CTL1: 0x4200c0, PERF_CTL2: 0x4300c0}
            - wrmsr: {PERF_CTL3: 0x4000c0, PERF_CTL4: 0x0300c0}
            - *work
            - expect: {msr.PERF_CTR0: 100, msr.PERF_CTR1: 10, msr.PERF_CTR2: 110}
            - expect: {msr.PERF_CTR3: 0, msr.PERF_CTR4: 0}
  - {<<: *amd, cpu: zen3}
  - &perfmon-v2
    cpu: zen4
    steps:
      - expect: {msr.GLOBAL_CTL: 0x3f}
      - repeat: *amd-rings
      - wrmsr: {GLOBAL_CTL: 0x12}
      - *work
      - expect: {msr.PERF_CTR0: 100, msr.PERF_CTR1: 20, msr.PERF_CTR2: 110, msr.PERF_CTR4: 0}
  - {<<: *perfmon-v2, cpu: zen5}
