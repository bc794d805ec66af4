# The wrap to 0 sets the counter's status bit, which stays until it is reset, and counting goes on.
# Only a counter with INT interrupts, and its PMI masks LVTPC. A running counter takes writes.
cpu: skylake-x
driver: none
events: {I: "instructions:u"}

steps:
  # Without INT.
  - apic: {LVTPC: 0x400}
  - wrmsr: {GLOBAL_CTRL: 0x1_00000003, PMC0: 2^32-10, PERFEVTSEL0: 0x4300c0}
  - wrmsr: {FIXED_CTR0: 2^48-12, FIXED_CTR_CTRL: 0x3}
  - count: {I: 9}
  - expect: {msr.PMC0: 2^48-1, msr.GLOBAL_STATUS: 0}
  - count: {I: 1}
  - expect: {msr.PMC0: 0, msr.GLOBAL_STATUS: 0x1}
  - count: {I: 5}
  - expect: {msr.PMC0: 5, msr.FIXED_CTR0: 3, msr.GLOBAL_STATUS: 0x1_00000001, nmis: 0}
  - wrmsr: {PMC0: 0, GLOBAL_STATUS_RESET: 0x2}
  - expect: {msr.GLOBAL_STATUS: 0x1_00000001}
  - wrmsr: {GLOBAL_STATUS_RESET: 0x1}
  - expect: {msr.GLOBAL_STATUS: 0x1_00000000, msr.GLOBAL_STATUS_RESET: 0}
  - wrmsr: {GLOBAL_STATUS_RESET: 0x1_00000000}
  - expect: {msr.GLOBAL_STATUS: 0}

  # With INT. The second overflow finds LVTPC masked.
  - wrmsr: {PMC1: 2^32-10, PERFEVTSEL1: 0x5300c0}
  - count: {I: 9}
  - expect: {nmis: 0, apic.LVTPC: 0x400}
  - count: {I: 1}
  - expect: {nmis: 1, apic.LVTPC: 0x10400, msr.GLOBAL_STATUS: 0x2}
  - wrmsr: {GLOBAL_STATUS_RESET: 0x2, PMC1: 2^32-1}
  - count: {I: 1}
  - apic: {LVTPC: 0x400}
  - expect: {nmis: 1, msr.GLOBAL_STATUS: 0x2}

  # A fixed counter interrupts alone, and then shares one PMI with a general counter.
  - wrmsr: {GLOBAL_STATUS_RESET: 0x2, FIXED_CTR0: 2^48-1, FIXED_CTR_CTRL: 0xb}
  - count: {I: 1}
  - expect: {nmis: 2, msr.GLOBAL_STATUS: 0x1_00000000}
  - apic: {LVTPC: 0x400}
  - wrmsr: {GLOBAL_STATUS_RESET: 0x1_00000000, FIXED_CTR0: 2^48-4, PMC1: 2^32-4}
  - count: {I: 4}
  - expect: {nmis: 3, msr.GLOBAL_STATUS: 0x1_00000002}

  # A write replaces what a running counter has counted, and is no overflow itself.
  - wrmsr: {GLOBAL_STATUS_RESET: 0x1_00000002}
  - count: {I: 1000}
  - wrmsr: {PMC0: 2^32-1}
  - wrmsr: {PMC0: 0, FIXED_CTR0: 50}
  - count: {I: 7}
  - expect: {msr.PMC0: 7, msr.FIXED_CTR0: 57, msr.GLOBAL_STATUS: 0}
  - wrmsr: {A_PMC0: 2^48-1}
  - count: {I: 7}
  - expect: {msr.PMC0: 6, msr.GLOBAL_STATUS: 0x1}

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
  # Freeze on PMI clears GLOBAL_CTRL up to version 3.
  - cpu: haswell
    steps:
      - &freeze
        wrmsr: {DEBUGCTL: 2^12, PMC0: 2^32-10, PERFEVTSEL0: 0x5300c0, PERFEVTSEL1: 0x4300c0}
      - count: {I: 100}
      - expect: {msr.PMC1: 10, msr.GLOBAL_CTRL: 0, msr.GLOBAL_STATUS: 0x1}
  # From version 4 it sets status bit 59, and STATUS_SET can set bits too.
  - steps:
      - *freeze
      - count: {I: 100}
      - expect: {msr.PMC1: 10, msr.GLOBAL_CTRL: 0xf, msr.GLOBAL_STATUS: 2^59+0x1}
      - wrmsr: {GLOBAL_STATUS_RESET: 2^59, GLOBAL_STATUS_SET: 0x4}
      - count: {I: 5}
      - expect: {msr.PMC1: 15, msr.GLOBAL_STATUS: 0x5}
