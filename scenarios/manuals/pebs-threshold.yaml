# The wrap arms a PEBS counter, and the next occurrence writes a record, clears the status bit and
# reloads the counter. Records at or past the threshold set status bit 62 and interrupt. One that
# does not fit is skipped, and the counter is not reloaded.
cpu: skylake-x
driver: none
events: {L: "r81d0:u"}

steps:
  # Records have 200 bytes. The threshold is at two, and the buffer ends after three.
  - poke: {0x50000030: 0x50001000+600, 0x50000038: 0x50001000+400}
  - repeat: &fill
      times: 1
      steps:
        # The rest of the DS area: the base, the index, and the reset values of counters 2 and 3.
        - poke: {0x50000020: 0x50001000, 0x50000028: 0x50001000}
        - poke: {0x50000050: 2^48-20, 0x50000058: 2^48-30}
        - apic: {LVTPC: 0x400}
        - wrmsr: {DS_AREA: 0x50000000, PEBS_ENABLE: 0x4, PMC2: 2^32-10, PERFEVTSEL2: 0x4381d0}
        - count: {L: 10}
        - expect: {msr.PMC2: 0, msr.GLOBAL_STATUS: 0x4, mem.0x50000028: 0x50001000}
        - count: {L: 1}
        - expect: {msr.PMC2: 2^48-20, msr.GLOBAL_STATUS: 0, mem.0x50000028: 0x50001001.., nmis: 0}
        - count: {L: 21}
        - expect: {msr.PMC2: 2^48-20, msr.GLOBAL_STATUS: 2^62, nmis: 1, apic.LVTPC: 0x10400}
        - wrmsr: {GLOBAL_STATUS_RESET: 2^62}
        - apic: {LVTPC: 0x400}
        - count: {L: 21}
        - expect: {msr.PMC2: 2^48-20, msr.GLOBAL_STATUS: 2^62, nmis: 2}
        - wrmsr: {GLOBAL_STATUS_RESET: 2^62}
        - apic: {LVTPC: 0x400}
        - count: {L: 25}
        - expect: {msr.PMC2: 5, msr.GLOBAL_STATUS: 0x4, nmis: 2}
  - expect: {mem.0x50000028: 0x50001000+600}

  # Counters that trigger together share a record, and each gets its own reset value.
  - poke: {0x50000028: 0x50001000}
  - wrmsr: {GLOBAL_STATUS_RESET: 0x4, PEBS_ENABLE: 0xc, PMC2: 2^32-5, PMC3: 2^32-5}
  - wrmsr: {PERFEVTSEL3: 0x4381d0}
  - count: {L: 6}
  - expect: {mem.0x50000028: 0x50001000+200, mem.0x50001090: 0xc}
  - expect: {msr.PMC2: 2^48-20, msr.PMC3: 2^48-30, msr.GLOBAL_STATUS: 0}

  # With PEBS off again, an overflow is an ordinary one.
  - wrmsr: {PEBS_ENABLE: 0, PERFEVTSEL2: 0x5381d0}
  - count: {L: 25}
  - expect: {mem.0x50000028: 0x50001000+200, msr.PMC2: 5, msr.GLOBAL_STATUS: 0x4, nmis: 3}

cases:
  - cpu: haswell
    steps:
      - poke: {0x50000030: 0x50001000+576, 0x50000038: 0x50001000+384}
      - repeat: *fill
      - expect: {mem.0x50000028: 0x50001000+576}
  # Basic records have 32 bytes. The fourth would start inside this buffer, but end outside it.
  - cpu: icelake-x
    steps: &basic
      - poke: {0x50000030: 0x50001000+120, 0x50000038: 0x50001000+64}
      - repeat: *fill
      - expect: {mem.0x50000028: 0x50001000+96}
  - {cpu: sapphirerapids, steps: *basic}
  - {cpu: alderlake, cpus: [atom], steps: *basic}
  - {cpu: lunarlake, cpus: [core], steps: *basic}
  - {cpu: lunarlake, cpus: [atom], steps: *basic}
