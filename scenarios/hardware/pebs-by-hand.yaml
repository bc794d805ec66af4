# Passes. The load after the wrap writes one record of 200 bytes, which names counter 0, and the
# counter takes its reset value from the DS area.
about: A PEBS assist on a DS area in scratch memory, with no driver.
cpu: skylake-x
driver: none

events:
  loads: "r81d0:u"

steps:
  # The buffer's base, index, end and threshold, and counter 0's reset value.
  - poke: {0x5000_0020: 0x5000_1000, 0x5000_0028: 0x5000_1000, 0x5000_0030: 0x5000_2000,
           0x5000_0038: 0x5000_1800, 0x5000_0040: 2^48-100}
  - wrmsr: {DS_AREA: 0x5000_0000, PEBS_ENABLE: 1, PMC0: 2^32-3, PERFEVTSEL0: 0x4181d0, GLOBAL_CTRL: 1}
  - count: {loads: 3}
  - expect: {mem.0x5000_0028: 0x5000_1000}
  - count: {loads: 1}
  - expect: {mem.0x5000_0028: 0x5000_1000+200, mem.0x5000_1090: 1, msr.PMC0: 2^48-100, nmis: 0}
