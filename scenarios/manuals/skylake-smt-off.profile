format: 1
base: skylake-x
about: Skylake-SP with SMT off, which gives the one thread all eight general counters
threads-per-core: 1
counters: 0x7_000000ff
cpuid:
  0xa: [0x07300804, 0, 0, 0x603]
