# A write to a read-only register or of a reserved bit faults and changes nothing. The registers and
# bits of a feature that the processor lacks fault too.
cpu: skylake-x
driver: none

steps:
  - {wrmsr: {GLOBAL_STATUS: 1}, returns: GP}
  - {wrmsr: {PERF_CAPABILITIES: 0}, returns: GP}
  - expect: {msr.GLOBAL_STATUS: 0, msr.PERF_CAPABILITIES: 1..}

  - wrmsr: {PERFEVTSEL0: 0x300c0, FIXED_CTR_CTRL: 0x2, GLOBAL_CTRL: 0x1}
  - {wrmsr: {PERFEVTSEL0: 2^63+0xc4}, returns: GP}
  - {wrmsr: {PERFEVTSEL0: 2^48+0xc4}, returns: GP}
  - {wrmsr: {FIXED_CTR_CTRL: 2^63+0x1}, returns: GP}
  - {wrmsr: {GLOBAL_CTRL: 2^63+0x2}, returns: GP}
  - {wrmsr: {GLOBAL_CTRL: 2^31+0x2}, returns: GP}
  - {wrmsr: {GLOBAL_STATUS_RESET: 2^31}, returns: GP}
  - expect: {msr.PERFEVTSEL0: 0x300c0, msr.FIXED_CTR_CTRL: 0x2, msr.GLOBAL_CTRL: 0x1}

  # DS_AREA takes canonical addresses only.
  - wrmsr: {DS_AREA: 0xffff_8000_0000_1000}
  - {wrmsr: {DS_AREA: 2^63}, returns: GP}
  - expect: {msr.DS_AREA: 0xffff_8000_0000_1000}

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
  # Version 3 has no STATUS_SET or GLOBAL_INUSE, and format 2 no adaptive records.
  - cpu: haswell
    steps:
      - {wrmsr: {0x391: 1}, returns: GP}
      - {rdmsr: 0x392, returns: GP}
      - {wrmsr: {0x3f2: 0}, returns: GP}
      - {wrmsr: {PERFEVTSEL0: 2^34}, returns: GP}
      - {wrmsr: {FIXED_CTR_CTRL: 2^32}, returns: GP}
      - {wrmsr: {PEBS_ENABLE: 2^4}, returns: GP}
  # Version 4 has a read-only GLOBAL_INUSE, and no PERF_METRICS.
  - steps:
      - wrmsr: {PERFEVTSEL1: 0xc0, FIXED_CTR_CTRL: 0x200}
      - {wrmsr: {GLOBAL_INUSE: 0}, returns: GP}
      - expect: {msr.GLOBAL_INUSE: 0x4_00000002}
      - wrmsr: {PERFEVTSEL1: 0x1000c0}
      - expect: {msr.GLOBAL_INUSE: 2^63+0x4_00000002}
      - {rdmsr: 0x329, returns: GP}
      - {wrmsr: {GLOBAL_CTRL: 2^48}, returns: GP}
  # Version 5 has no UMASK2, EQ or registers at 0x1900, and format 4 no counter group.
  - cpu: sapphirerapids
    steps:
      - {wrmsr: {PERFEVTSEL0: 2^40}, returns: GP}
      - {wrmsr: {PERFEVTSEL0: 2^36}, returns: GP}
      - {rdmsr: 0x1900, returns: GP}
      - wrmsr: {PEBS_DATA_CFG: 0x1f00000f, PEBS_ENABLE: 0xf_000000ff}
      - {wrmsr: {PEBS_DATA_CFG: 2^4}, returns: GP}
      - {wrmsr: {PEBS_DATA_CFG: 2^32}, returns: GP}
      - {wrmsr: {PEBS_ENABLE: 2^8}, returns: GP}
      - expect: {msr.PEBS_DATA_CFG: 0x1f00000f, msr.PEBS_ENABLE: 0xf_000000ff}
