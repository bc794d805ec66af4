# Four general and three fixed counters run at once, and each counts its own architectural event and
# no other. Once stopped, a counter keeps its value.
cpu: skylake-x
driver: none
events:
  I: "instructions:u"
  B: "branches:u"
  M: "branch-misses:u"
  R: "cache-references:u"
  L: "cache-misses:u"

steps:
  - wrmsr: {PERFEVTSEL0: 0x4300c4, PERFEVTSEL1: 0x4300c5}
  - wrmsr: {PERFEVTSEL2: 0x434f2e, PERFEVTSEL3: 0x43412e}
  - wrmsr: {FIXED_CTR_CTRL: 0x333, GLOBAL_CTRL: 0x7_0000000f}
  - &work {run: {cycles: 1000, rates: {I: 3, B: 1/2, M: 1/100, R: 1/10, L: 1/50}}}
  - wrmsr: {GLOBAL_CTRL: 0}
  - *work
  - expect: {msr.PMC0: 500, msr.PMC1: 10, msr.PMC2: 100, msr.PMC3: 20}
  - expect: {msr.FIXED_CTR0: 3000, msr.FIXED_CTR1: 1000, msr.FIXED_CTR2: 1..}

  # Instructions, core cycles and reference cycles, this time on general counters.
  - wrmsr: {PERFEVTSEL0: 0x4300c0, PERFEVTSEL1: 0x43003c, PERFEVTSEL2: 0x43013c}
  - wrmsr: {PMC0: 0, PMC1: 0, PMC2: 0, GLOBAL_CTRL: 0x7}
  - *work
  - expect: {msr.PMC0: 3000, msr.PMC1: 1000, msr.PMC2: 1..}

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
  # The slots are the core's width times its cycles, on fixed counter 3 and as event 0xa4.
  - cpu: sapphirerapids
    steps:
      - wrmsr: {PERFEVTSEL0: 0x4301a4, FIXED_CTR_CTRL: 0x3000, GLOBAL_CTRL: 0x8_00000001}
      - *work
      - expect: {msr.PMC0: 6000, msr.FIXED_CTR3: 6000}
  # Bad speculation, front-end bound and retiring have fixed counters 4 to 6 on Skymont.
  - cpu: lunarlake
    cpus: [atom]
    events: {bad: "r73:u", front: "r19c:u", retiring: "r2c2:u"}
    steps:
      - wrmsr: {FIXED_CTR_CTRL: 0x333_0000, GLOBAL_CTRL: 0x70_00000000}
      - run: {cycles: 1000, rates: {bad: 1, front: 2, retiring: 3}}
      - expect: {msr.V6_FX4_CTR: 1000, msr.V6_FX5_CTR: 2000, msr.V6_FX6_CTR: 3000}
