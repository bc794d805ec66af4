# A record has 192 bytes in format 2 and 200 in format 3. At offset 0x90, format 2 has all of
# GLOBAL_STATUS, and format 3 only the counters that the record is for. Format 3 adds the TSC.
cpu: haswell
driver: none
events: {L: "r81d0:u"}

steps:
  - expect: {msr.PERF_CAPABILITIES: 0x32c4}
  - repeat: &one-record
      times: 1
      steps:
        # The DS area has the buffer's base, index, end and threshold.
        - poke: {0x50000020: 0x50001000, 0x50000028: 0x50001000}
        - poke: {0x50000030: 0x50002000, 0x50000038: 0x50002000}
        # These show how far the record reaches.
        - poke: {0x500010b8: 0xbad, 0x500010c0: 0xbad, 0x500010c8: 0xbad}
        # Counter 0 has no PEBS, and overflows first.
        - wrmsr: {DS_AREA: 0x50000000, PEBS_ENABLE: 0x4, PMC0: 2^32-5, PMC2: 2^32-100}
        - wrmsr: {PERFEVTSEL0: 0x4381d0, PERFEVTSEL2: 0x4381d0}
        - count: {L: 101}
        # The flags, the IP, the eventing IP, and no transaction.
        - expect: {mem.0x50001000: 0x202, mem.0x50001008: 0x1000.., mem.0x500010b0: 0x1000..}
        - expect: {mem.0x500010b8: 0, msr.GLOBAL_STATUS: 0x1}
  - expect: {mem.0x50000028: 0x50001000+192, mem.0x50001090: 0x5, mem.0x500010c0: 0xbad}

cases:
  - cpu: skylake-x
    steps:
      - expect: {msr.PERF_CAPABILITIES: 0x33c5}
      - repeat: *one-record
      - expect: {mem.0x50000028: 0x50001000+200, mem.0x50001090: 0x4}
      - expect: {mem.0x500010c0: 100..200, mem.0x500010c8: 0xbad}
