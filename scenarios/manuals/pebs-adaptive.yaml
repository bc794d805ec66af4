# An adaptive record starts with its size and the data configuration. It has a basic group of 32
# bytes, then as configured: memory (bit 0, 32 bytes), registers (bit 1, 144), XMM (bit 2, 256) and
# LBRs (bit 3, 24 each). A counter without its adaptive bit gets the basic group alone.
cpu: icelake-x
driver: none
events: {L: "r81d0:u", I: "instructions:u"}

steps:
  # The DS area has the buffer's base, end and threshold, and the reset value of counter 2.
  - &area
    poke: {0x50000020: 0x50001000, 0x50000030: 0x50002000, 0x50000038: 0x50002000,
           0x50000050: 2^48-99}
  - wrmsr: {DS_AREA: 0x50000000, PEBS_ENABLE: 0x4, PMC2: 2^32-99, PERFEVTSEL2: 2^34+0x4381d0}
  # Each record goes to the start of the buffer, and leaves its end in the index.
  - repeat: &record {times: 1, steps: [poke: {0x50000028: 0x50001000}, count: {L: 100}]}
  - expect: {mem.0x50001000: 0x0020_0000_00000000, mem.0x50000028: 0x50001000+32}
  # The eventing IP, the counters that it is for, and the TSC.
  - expect: {mem.0x50001008: 0x1000.., mem.0x50001010: 0x4, mem.0x50001018: 100..200}

  - wrmsr: {PEBS_DATA_CFG: 0x1}
  - repeat: *record
  - expect: {mem.0x50001000: 0x0040_0000_00000001, mem.0x50000028: 0x50001000+32+32}
  - wrmsr: {PEBS_DATA_CFG: 0x2}
  - repeat: *record
  - expect: {mem.0x50001000: 0x00b0_0000_00000002, mem.0x50000028: 0x50001000+32+144}
  - expect: {mem.0x50001020: 0x202, mem.0x50001028: 0x1000..}  # the flags and the IP
  - wrmsr: {PEBS_DATA_CFG: 0x3}
  - repeat: *record
  - expect: {mem.0x50001000: 0x00d0_0000_00000003, mem.0x50000028: 0x50001000+32+32+144}
  - expect: {mem.0x50001040: 0x202, mem.0x50001048: 0x1000..}  # now after the memory group
  - wrmsr: {PEBS_DATA_CFG: 0x4}
  - repeat: *record
  - expect: {mem.0x50001000: 0x0120_0000_00000004, mem.0x50000028: 0x50001000+32+256}
  - wrmsr: {PEBS_DATA_CFG: 0x5}
  - repeat: *record
  - expect: {mem.0x50001000: 0x0140_0000_00000005, mem.0x50000028: 0x50001000+32+32+256}
  - wrmsr: {PEBS_DATA_CFG: 0x6}
  - repeat: *record
  - expect: {mem.0x50001000: 0x01b0_0000_00000006, mem.0x50000028: 0x50001000+32+144+256}
  - wrmsr: {PEBS_DATA_CFG: 0x7}
  - repeat: *record
  - expect: {mem.0x50001000: 0x01d0_0000_00000007, mem.0x50000028: 0x50001000+32+32+144+256}

  # Bits 31:24 are the number of LBRs less one.
  - wrmsr: {PEBS_DATA_CFG: 0x8}
  - repeat: *record
  - expect: {mem.0x50001000: 0x0038_0000_00000008, mem.0x50000028: 0x50001000+32+24}
  - wrmsr: {PEBS_DATA_CFG: 0x1f000008}
  - repeat: *record
  - expect: {mem.0x50001000: 0x0320_0000_1f000008, mem.0x50000028: 0x50001000+32+768}
  - wrmsr: {PEBS_DATA_CFG: 0x1f000009}
  - repeat: *record
  - expect: {mem.0x50001000: 0x0340_0000_1f000009, mem.0x50000028: 0x50001000+32+32+768}
  - wrmsr: {PEBS_DATA_CFG: 0x1f00000a}
  - repeat: *record
  - expect: {mem.0x50001000: 0x03b0_0000_1f00000a, mem.0x50000028: 0x50001000+32+144+768}
  - wrmsr: {PEBS_DATA_CFG: 0x1f00000b}
  - repeat: *record
  - expect: {mem.0x50001000: 0x03d0_0000_1f00000b, mem.0x50000028: 0x50001000+32+32+144+768}
  - wrmsr: {PEBS_DATA_CFG: 0x1f00000c}
  - repeat: *record
  - expect: {mem.0x50001000: 0x0420_0000_1f00000c, mem.0x50000028: 0x50001000+32+256+768}
  - wrmsr: {PEBS_DATA_CFG: 0x1f00000d}
  - repeat: *record
  - expect: {mem.0x50001000: 0x0440_0000_1f00000d, mem.0x50000028: 0x50001000+32+32+256+768}
  - wrmsr: {PEBS_DATA_CFG: 0x1f00000e}
  - repeat: *record
  - expect: {mem.0x50001000: 0x04b0_0000_1f00000e, mem.0x50000028: 0x50001000+32+144+256+768}
  - wrmsr: {PEBS_DATA_CFG: 0x1f00000f}
  - repeat: *record
  - expect: {mem.0x50001000: 0x04d0_0000_1f00000f, mem.0x50000028: 0x50001000+32+32+144+256+768}

  - wrmsr: {PERFEVTSEL2: 0x4381d0}
  - repeat: *record
  - expect: {mem.0x50001000: 0x0020_0000_00000000, mem.0x50000028: 0x50001000+32}

cases:
  - {cpu: sapphirerapids}
  - {cpu: alderlake, cpus: [core]}
  - {cpu: alderlake, cpus: [atom]}
  - {cpu: &format-5 {base: sapphirerapids, perf-capabilities: 0xf5ff}}
  - {cpu: lunarlake, cpus: [core]}
  - {cpu: lunarlake, cpus: [atom]}

  # Fixed counter 0 has its adaptive bit in FIXED_CTR_CTRL, and its wrap writes the record at once.
  # Its reset value is at 0x80 in format 4, and at 0x140 from format 5.
  - steps:
      - repeat: &fixed
          times: 1
          steps:
            - *area
            - poke: {0x50000028: 0x50001000, 0x50000080: 2^48-400, 0x50000140: 2^48-500}
            - wrmsr: {DS_AREA: 0x50000000, PEBS_DATA_CFG: 0x1, PEBS_ENABLE: 2^32}
            - wrmsr: {FIXED_CTR0: 2^48-10, FIXED_CTR_CTRL: 2^32+0x3, GLOBAL_CTRL: 2^32}
            - count: {I: 10}
            - expect: {mem.0x50001000: 0x0040_0000_00000001, mem.0x50001010: 2^32}
            - wrmsr: {FIXED_CTR0: 2^48-10, FIXED_CTR_CTRL: 0x3}
            - count: {I: 10}
            - expect: {mem.0x50001040: 0x0020_0000_00000000, mem.0x50000028: 0x50001000+64+32}
      - expect: {msr.FIXED_CTR0: 2^48-400}
  - cpu: *format-5
    steps: &moved [repeat: *fixed, expect: {msr.FIXED_CTR0: 2^48-500}]
  - {cpu: lunarlake, cpus: [core], steps: *moved}
  - {cpu: lunarlake, cpus: [atom], steps: *moved}

  # Every counter has PEBS. There is no record until they all trigger, in the eleventh cycle.
  - steps:
      - *area
      - poke: {0x50000028: 0x50001000}
      - wrmsr: {PERFEVTSEL0: &loads 0x4381d0, PERFEVTSEL1: *loads, PERFEVTSEL2: *loads}
      - wrmsr: {PERFEVTSEL3: *loads, PERFEVTSEL4: *loads, PERFEVTSEL5: *loads}
      - wrmsr: {PERFEVTSEL6: *loads, PERFEVTSEL7: *loads, FIXED_CTR_CTRL: 0x3333}
      - wrmsr: {PMC0: &ten 2^48-10, PMC1: *ten, PMC2: *ten, PMC3: *ten, PMC4: *ten, PMC5: *ten}
      - wrmsr: {PMC6: *ten, PMC7: *ten, FIXED_CTR1: *ten, FIXED_CTR2: *ten}
      - wrmsr: {FIXED_CTR0: 2^48-11, FIXED_CTR3: 2^48-50}
      - wrmsr: {DS_AREA: 0x50000000, PEBS_ENABLE: 0xf_000000ff, GLOBAL_CTRL: 0xf_000000ff}
      - run: {cycles: 9, rates: {L: 1, I: 1}}
      - expect: {mem.0x50000028: 0x50001000, mem.0x50001000: 0, msr.GLOBAL_STATUS: 0}
      - run: {cycles: 2, rates: {L: 1, I: 1}}
      - expect: {mem.0x50000028: 0x50001000+32, mem.0x50001010: 0xf_000000ff, msr.GLOBAL_STATUS: 0}
