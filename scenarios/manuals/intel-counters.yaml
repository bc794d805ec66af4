# Each Intel core has the counters that CPUID lists and no more. The last general and the last fixed
# counter work. The next of each faults at its registers, its enable bits and its RDPMC index. At
# reset, GLOBAL_CTRL enables exactly the general counters.
cpu: haswell
driver: none
events: {I: "instructions:u"}

steps:
  - expect: {cpuid.0xa.0.eax: 0x07300403, cpuid.0xa.0.edx: 0x603}
  - repeat: &four-and-three
      times: 1
      steps:
        - expect: {msr.GLOBAL_CTRL: 0xf}
        - wrmsr: {PMC3: 0xffff, PERFEVTSEL3: 0x4300c0}
        - count: {I: 1}
        - rdpmc: 3
        - expect: {value: 0x10000, msr.PMC3: 0x10000}
        - {rdmsr: 0xc5, returns: GP}
        - {wrmsr: {0xc5: 0}, returns: GP}
        - {wrmsr: {0x4c5: 0}, returns: GP}
        - {wrmsr: {0x18a: 0}, returns: GP}
        - {wrmsr: {GLOBAL_CTRL: 2^4}, returns: GP}
        - {rdpmc: 4, returns: GP}
        - wrmsr: {FIXED_CTR2: 0xffff, FIXED_CTR_CTRL: 2^8, GLOBAL_CTRL: 2^34}
        - rdpmc: 0x40000002
        - expect: {value: 0xffff}
        - {rdmsr: 0x30c, returns: GP}
        - {wrmsr: {0x30c: 0}, returns: GP}
        - {wrmsr: {FIXED_CTR_CTRL: 2^12}, returns: GP}
        - {wrmsr: {GLOBAL_CTRL: 2^35}, returns: GP}
        - {rdpmc: 0x40000003, returns: GP}

cases:
  - cpu: skylake-x
    steps:
      - expect: {cpuid.0xa.0.eax: 0x07300404, cpuid.0xa.0.edx: 0x603}
      - repeat: *four-and-three

  - &server
    cpu: icelake-x
    steps:
      - expect: {cpuid.0xa.0.eax: 0x08300805, cpuid.0xa.0.ecx: 0xf, cpuid.0xa.0.edx: 0x8604}
      - repeat: &eight-and-four
          times: 1
          steps:
            - expect: {msr.GLOBAL_CTRL: 0xff}
            - wrmsr: {PMC7: 0xffff, PERFEVTSEL7: 0x4300c0}
            - count: {I: 1}
            - rdpmc: 7
            - expect: {value: 0x10000, msr.PMC7: 0x10000}
            - {rdmsr: 0xc9, returns: GP}
            - {wrmsr: {0xc9: 0}, returns: GP}
            - {wrmsr: {0x4c9: 0}, returns: GP}
            - {wrmsr: {0x18e: 0}, returns: GP}
            - {wrmsr: {GLOBAL_CTRL: 2^8}, returns: GP}
            - {rdpmc: 8, returns: GP}
            - wrmsr: {FIXED_CTR3: 0xffff, FIXED_CTR_CTRL: 2^12, GLOBAL_CTRL: 2^35}
            - rdpmc: 0x40000003
            - expect: {value: 0xffff}
            - {rdmsr: 0x30d, returns: GP}
            - {wrmsr: {0x30d: 0}, returns: GP}
            - {wrmsr: {FIXED_CTR_CTRL: 2^16}, returns: GP}
            - {wrmsr: {GLOBAL_CTRL: 2^36}, returns: GP}
            - {rdpmc: 0x40000004, returns: GP}
  - {<<: *server, cpu: sapphirerapids}

  # Leaf 0xA gives what both core types have, so Alder Lake's P-cores have more than it admits.
  - cpu: alderlake
    cpus: [core]
    steps:
      - expect: &common {cpuid.0xa.0.eax: 0x07300605, cpuid.0xa.0.ecx: 0x7, cpuid.0xa.0.edx: 0x8603}
      - expect: {cpuid.0x1a.0.eax: 0x40000001}
      - repeat: *eight-and-four
  - cpu: alderlake
    cpus: [atom]
    steps:
      - expect: *common
      - expect: {cpuid.0x1a.0.eax: 0x20000001}
      - expect: {msr.GLOBAL_CTRL: 0x3f}
      - wrmsr: {PMC5: 0xffff, PERFEVTSEL5: 0x4300c0}
      - count: {I: 1}
      - rdpmc: 5
      - expect: {value: 0x10000, msr.PMC5: 0x10000}
      - {rdmsr: 0xc7, returns: GP}
      - {wrmsr: {0xc7: 0}, returns: GP}
      - {wrmsr: {0x4c7: 0}, returns: GP}
      - {wrmsr: {0x18c: 0}, returns: GP}
      - {wrmsr: {GLOBAL_CTRL: 2^6}, returns: GP}
      - {rdpmc: 6, returns: GP}
      - wrmsr: {FIXED_CTR2: 0xffff, FIXED_CTR_CTRL: 2^8, GLOBAL_CTRL: 2^34}
      - rdpmc: 0x40000002
      - expect: {value: 0xffff}
      - {rdmsr: 0x30c, returns: GP}
      - {wrmsr: {0x30c: 0}, returns: GP}
      - {wrmsr: {FIXED_CTR_CTRL: 2^12}, returns: GP}
      - {wrmsr: {GLOBAL_CTRL: 2^35}, returns: GP}
      - {rdpmc: 0x40000003, returns: GP}

  # From version 6, leaf 0x23 lists each core type's own counters.
  - &p-core
    cpu: lunarlake
    cpus: [core]
    steps:
      - expect: {cpuid.0xa.0.eax: 0x0d300806, cpuid.0x23.1.eax: 0x3ff, cpuid.0x23.1.ebx: 0xf}
      - expect: {msr.GLOBAL_CTRL: 0x3ff}
      - wrmsr: {V6_GP9_CTR: 0xffff, V6_GP9_CFG_A: 0x4300c0}
      - count: {I: 1}
      - rdpmc: 9
      - expect: {value: 0x10000, msr.V6_GP9_CTR: 0x10000}
      - {rdmsr: 0x1928, returns: GP}
      - {wrmsr: {0x1928: 0}, returns: GP}
      - {wrmsr: {0x1929: 0}, returns: GP}
      - {wrmsr: {GLOBAL_CTRL: 2^10}, returns: GP}
      - {rdpmc: 10, returns: GP}
      - wrmsr: {V6_FX3_CTR: 0xffff, FIXED_CTR_CTRL: 2^12, GLOBAL_CTRL: 2^35}
      - rdpmc: 0x40000003
      - expect: {value: 0xffff}
      - {rdmsr: 0x1990, returns: GP}
      - {wrmsr: {0x1990: 0}, returns: GP}
      - {wrmsr: {FIXED_CTR_CTRL: 2^16}, returns: GP}
      - {wrmsr: {GLOBAL_CTRL: 2^36}, returns: GP}
      - {rdpmc: 0x40000004, returns: GP}
  - {<<: *p-core, cpu: pantherlake}
  - &e-core
    cpu: lunarlake
    cpus: [atom]
    steps:
      - expect: {cpuid.0xa.0.eax: 0x0d300806, cpuid.0x23.1.eax: 0xff, cpuid.0x23.1.ebx: 0x77}
      - expect: {msr.GLOBAL_CTRL: 0xff}
      - wrmsr: {V6_GP7_CTR: 0xffff, V6_GP7_CFG_A: 0x4300c0}
      - count: {I: 1}
      - rdpmc: 7
      - expect: {value: 0x10000, msr.V6_GP7_CTR: 0x10000}
      - {rdmsr: 0x1920, returns: GP}
      - {wrmsr: {0x1920: 0}, returns: GP}
      - {wrmsr: {0x1921: 0}, returns: GP}
      - {wrmsr: {GLOBAL_CTRL: 2^8}, returns: GP}
      - {rdpmc: 8, returns: GP}
      - wrmsr: {V6_FX6_CTR: 0xffff, FIXED_CTR_CTRL: 2^24, GLOBAL_CTRL: 2^38}
      - rdpmc: 0x40000006
      - expect: {value: 0xffff}
      - {rdmsr: 0x199c, returns: GP}
      - {wrmsr: {0x199c: 0}, returns: GP}
      - {wrmsr: {FIXED_CTR_CTRL: 2^28}, returns: GP}
      - {wrmsr: {GLOBAL_CTRL: 2^39}, returns: GP}
      - {rdpmc: 0x40000007, returns: GP}
      # Fixed counter 3 is a hole in the bitmap.
      - {rdmsr: 0x198c, returns: GP}
      - {wrmsr: {0x198c: 0}, returns: GP}
      - {wrmsr: {FIXED_CTR_CTRL: 2^12}, returns: GP}
      - {wrmsr: {GLOBAL_CTRL: 2^35}, returns: GP}
      - {rdpmc: 0x40000003, returns: GP}
  - {<<: *e-core, cpu: pantherlake}
