# In format 6, bit 4 of PEBS_DATA_CFG ends a record with the counters that its upper half selects:
# two bitmaps, a word for the metrics, then the general and the fixed values in rising order. The
# triggering counter's value is from before its reload, and the others are only read.
cpu: lunarlake
driver: none
events: {L: "r81d0:u"}

steps:
  # The DS area has the buffer's base, index, end and threshold, and the reset value of counter 2.
  - &area
    poke: {0x50000020: 0x50001000, 0x50000028: 0x50001000, 0x50000030: 0x50002000,
           0x50000038: 0x50002000, 0x50000050: 2^48-50}
  - &sample
    wrmsr: {DS_AREA: 0x50000000, PEBS_ENABLE: 0x4, PMC2: 2^32-99, PERFEVTSEL2: 2^34+0x4381d0}
  # General counters 2 and 5 and fixed counter 1, after the memory group.
  - wrmsr: {PEBS_DATA_CFG: 0x02_0024_00000011, PMC5: 5000, PERFEVTSEL5: 0x4381d0}
  - wrmsr: {FIXED_CTR1: 7000, FIXED_CTR_CTRL: 0x30, GLOBAL_CTRL: 0x2_00000024}
  - count: {L: 100}
  - expect: {mem.0x50001000: 0x0068_0000_00000011, mem.0x50000028: 0x50001000+32+32+16+24}
  - expect: {mem.0x50001040: 0x2_00000024, mem.0x50001048: 0}
  - expect: {mem.0x50001050: 1, mem.0x50001058: 5100, mem.0x50001060: 7100}
  - expect: {msr.PMC2: 2^48-50, msr.PMC5: 5100, msr.FIXED_CTR1: 7100}

cases:
  - {cpus: [atom]}
  # Bit 5 adds two words, of which the second is PERF_METRICS.
  - steps:
      - *area
      - *sample
      - wrmsr: {PEBS_DATA_CFG: 0x08_0000_00000030, FIXED_CTR3: 255_000, PERF_METRICS: 0x7f_40_30_10}
      - count: {L: 100}
      - expect: {mem.0x50001000: 0x0048_0000_00000030, mem.0x50000028: 0x50001000+32+16+8+16}
      - expect: {mem.0x50001020: 0x8_00000000, mem.0x50001028: 3}
      - expect: {mem.0x50001030: 255_000, mem.0x50001040: 0x7f_40_30_10}
