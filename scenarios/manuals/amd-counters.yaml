# Zen has six core counters of 48 bits, and the first four also answer at the legacy addresses.
# An absent register faults, but reserved bits and bits above the width are dropped in silence.
cpu: zen2
driver: none
events: {I: "instructions:u", B: "branches:u", M: "branch-misses:u"}

steps:
  - expect: {cpuid.0x80000001.0.ecx: 0x75c237ff}
  - repeat: &six-counters
      times: 1
      steps:
        - wrmsr: {PERF_CTL5: 0x4300c0, PERF_CTL4: 0x430076, PERF_CTL3: 0x4300c3}
        - wrmsr: {LEGACY_CTL0: 0x4300c2, LEGACY_CTR3: 5}
        - run: {cycles: 1000, rates: {I: 3, B: 1/2, M: 1/100}}
        - expect: {msr.PERF_CTR5: 3000, msr.PERF_CTR4: 1000, msr.PERF_CTR3: 15, msr.PERF_CTR0: 500}
        - expect: {msr.LEGACY_CTR0: 500, msr.LEGACY_CTL3: 0x4300c3, msr.PERF_CTL0: 0x4300c2}
        - rdpmc: 5
        - expect: {value: 3000}
        - {wrmsr: {0xc001020c: 0}, returns: GP}
        - {wrmsr: {0xc001020d: 0}, returns: GP}
        - {rdmsr: 0xc001020d, returns: GP}

        # No write is sign-extended.
        - wrmsr: {PERF_CTR1: 0x8000_0000, LEGACY_CTR2: 0xffff_fedc_1357_9bdf}
        - wrmsr: {PERF_CTL1: 2^63+2^21+2^19+0xf_0000_00c0}
        - expect: {msr.PERF_CTR1: 0x8000_0000, msr.PERF_CTL1: 0xf_0000_00c0}
        - rdpmc: 2
        - expect: {value: 0xfedc_1357_9bdf}

        # The indices after the core's belong to the data fabric and the L3.
        - wrmsr: {DF_CTR0: 0xd0, DF_CTR3: 0xd3, L3_CTR0: 0x30, L3_CTR5: 0x35}
        - rdpmc: 6
        - expect: {value: 0xd0}
        - rdpmc: 9
        - expect: {value: 0xd3}
        - rdpmc: 10
        - expect: {value: 0x30}
        - rdpmc: 15
        - expect: {value: 0x35}
        - {rdpmc: 64, returns: GP}
        - {rdpmc: 0x4000_0000, returns: GP}
  - {rdpmc: 16, returns: GP}
  - {rdmsr: 0xc0000300, returns: GP}
  - {wrmsr: {0xc0000301: 0}, returns: GP}

cases:
  - {cpu: zen3}
  # PerfMonV2 lists 6 core and 16 data-fabric counters.
  - &perfmon-v2
    cpu: zen4
    steps:
      - expect: {cpuid.0x80000022.0.eax: 0x7, cpuid.0x80000022.0.ebx: 0x00304106}
      - repeat: *six-counters
      - wrmsr: {DF_CTR15: 0xdf}
      - rdpmc: 27
      - expect: {value: 0xdf}
      - {rdpmc: 28, returns: GP}
      - wrmsr: {GLOBAL_CTL: 2^64-1, GLOBAL_STATUS: 0x3f}
      - expect: {msr.GLOBAL_CTL: 0x3f, msr.GLOBAL_STATUS: 0}
  - {<<: *perfmon-v2, cpu: zen5}
  # Without the core counter extension, CPUID bit 23, only the legacy addresses exist.
  - cpu: {base: zen2, counters: 0xf, cpuid: {0x80000001: [0x830f10, 0, 0x754237ff, 0]}}
    steps:
      - wrmsr: {0xc0010003: 0x4300c0}
      - count: {I: 7}
      - expect: {msr.0xc0010007: 7}
      - {rdmsr: 0xc0010200, returns: GP}
      - {rdpmc: 4, returns: GP}
