# Architectural PEBS has no DS area. A counter's CFG_C enables it, picks its groups and holds its
# reload value. A record has a 16-byte header and a basic group of 48 bytes, then as configured: memory
# (bit 62, 64 bytes), registers (61, 160), XMM (49, 272), LBRs (41:40, 48 and 24 each) and counters.
cpu: pantherlake
driver: none
events: {L: "r81d0:u"}

steps:
  - expect: {cpuid.0x23.5.ebx: 0x3}  # so counter 2 triggers one occurrence after its wrap
  - apic: {LVTPC: 0x400}
  - wrmsr: {PEBS_BASE: 0x50001000, ARCH_LBR_DEPTH: 32, PMC2: 2^32-99, PERFEVTSEL2: 0x4381d0}
  - wrmsr: {V6_GP2_CFG_C: 0x80000000_ffffff9d}
  # Each record goes to the start of the buffer. Its header has the groups, a bit for 64-bit mode,
  # and the size.
  - repeat: &record {times: 1, steps: [wrmsr: {PEBS_INDEX: 0}, count: {L: 100}]}
  - expect: {mem.0x50001000: 0x80000000_40000040, msr.PEBS_INDEX: 64, msr.PMC2: 2^48-99}
  # The eventing IP, the counters that it is for, and the TSC.
  - expect: {mem.0x50001010: 0x1000.., mem.0x50001018: 0x4, mem.0x50001020: 100..200}

  - wrmsr: {V6_GP2_CFG_C: 0xc0000000_ffffff9d}
  - repeat: *record
  - expect: {mem.0x50001000: 0xc0000000_40000080, msr.PEBS_INDEX: 64+64}
  - wrmsr: {V6_GP2_CFG_C: 0xa0000000_ffffff9d}
  - repeat: *record
  - expect: {mem.0x50001000: 0xa0000000_400000e0, msr.PEBS_INDEX: 64+160}
  - expect: {mem.0x50001040: 0x202, mem.0x50001048: 0x1000..}  # the flags and the IP
  - wrmsr: {V6_GP2_CFG_C: 0x80020000_ffffff9d}
  - repeat: *record
  - expect: {mem.0x50001000: 0x80020000_40000150, msr.PEBS_INDEX: 64+272}
  - wrmsr: {V6_GP2_CFG_C: 0x80000300_ffffff9d}
  - repeat: *record
  - expect: {mem.0x50001000: 0x80000300_40000370, msr.PEBS_INDEX: 64+48+768}
  - expect: {mem.0x50001050: 32}  # the number of LBRs
  - wrmsr: {V6_GP2_CFG_C: 0xe0020300_ffffff9d}
  - repeat: *record
  - expect: {mem.0x50001000: 0xe0020300_40000560, msr.PEBS_INDEX: 64+64+160+272+48+768}
  - expect: {mem.0x50001080: 0x202}  # the flags, now after the memory group

  # Bit 36 asks for general counters, and bit 35 lets a counter be among them.
  - wrmsr: {V6_GP2_CFG_C: 0x80000018_ffffff9d, V6_GP5_CFG_C: 2^35}
  - wrmsr: {PMC5: 5000, PERFEVTSEL5: 0x4381d0, PERFEVTSEL6: 0x4381d0}
  - repeat: *record
  - expect: {msr.PEBS_INDEX: 64+16+16, mem.0x50001040: 0x24}
  - expect: {mem.0x50001050: 1, mem.0x50001058: 5100, msr.GLOBAL_STATUS: 0, nmis: 0}

  # The upper half of PEBS_INDEX enables a threshold at two records, which sets status bit 54.
  - wrmsr: {V6_GP2_CFG_C: 0x80000000_ffffff9d, PEBS_INDEX: 0x81_00000000}
  - count: {L: 199}
  - expect: {msr.PEBS_INDEX: 0x81_00000040, nmis: 0}
  - count: {L: 1}
  - expect: {msr.PEBS_INDEX: 0x81_00000080, msr.GLOBAL_STATUS: 2^54, nmis: 1}
  - wrmsr: {GLOBAL_STATUS_RESET: 2^54}
  - expect: {msr.GLOBAL_STATUS: 0}

  # The 4 KiB buffer has room for one more record. The next sets the full bit, 31.
  - poke: {0x50002000: 0xbad}
  - wrmsr: {PEBS_INDEX: 4096-64}
  - count: {L: 200}
  - expect: {msr.PEBS_INDEX: 2^31+4096, mem.0x50001fc0: 0x80000000_40000040, mem.0x50002000: 0xbad}

cases:
  - {cpus: [atom]}
