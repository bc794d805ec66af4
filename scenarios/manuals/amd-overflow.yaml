# On AMD, the wrap to 0 interrupts if INT is set, and leaves LVTPC unmasked. With PerfMonV2 it also
# sets a status bit, with or without INT. A running counter takes writes.
cpu: zen4
driver: none
events: {I: "instructions:u"}

steps:
  - repeat: &wraps
      times: 1
      steps:
        - apic: {LVTPC: 0x400}
        - wrmsr: {PERF_CTR0: 2^48-10, PERF_CTL0: 0x4300c0, PERF_CTR5: 2^64-20, PERF_CTL5: 0x5300c0}
        - count: {I: 19}
        - expect: {msr.PERF_CTR0: 9, msr.PERF_CTR5: 2^48-1, nmis: 0}
        - count: {I: 1}
        - expect: {msr.PERF_CTR5: 0, nmis: 1, apic.LVTPC: 0x400}
        - wrmsr: {PERF_CTR0: 0, PERF_CTR5: 2^48-1}
        - count: {I: 7}
        - expect: {msr.PERF_CTR0: 7, msr.PERF_CTR5: 6, nmis: 2}
  - expect: {msr.GLOBAL_STATUS: 0x21}
  - wrmsr: {GLOBAL_STATUS_CLR: 0x20}
  - expect: {msr.GLOBAL_STATUS: 0x1, msr.GLOBAL_STATUS_CLR: 0}
  - wrmsr: {GLOBAL_STATUS_CLR: 2^64-1}
  - expect: {msr.GLOBAL_STATUS: 0}

  # Setting an overflow bit neither interrupts nor freezes. Setting bit 59 freezes.
  - wrmsr: {GLOBAL_STATUS_SET: 0x20}
  - count: {I: 3}
  - expect: {msr.GLOBAL_STATUS: 0x20, msr.GLOBAL_STATUS_SET: 0, msr.PERF_CTR0: 10, nmis: 2}
  - wrmsr: {GLOBAL_STATUS_SET: 2^59}
  - count: {I: 100}
  - wrmsr: {GLOBAL_STATUS_CLR: 2^59}
  - count: {I: 3}
  - expect: {msr.PERF_CTR0: 13}

cases:
  - {cpu: zen5}
  - {cpu: zen2, steps: [repeat: *wraps]}
  - {cpu: zen3, steps: [repeat: *wraps]}
