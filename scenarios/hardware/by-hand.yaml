# Passes. The counter wraps twice, but the first PMI masks LVTPC, so the second is dropped. A third,
# after the entry is rewritten, arrives.
about: A counter, its PMI and CPUID, with no driver.
cpu: skylake-x
driver: none

events:
  loads: "r81d0:u"

steps:
  - expect: {cpuid.0xa.0.edx: 0x603..0xffff, apic.LVTPC: 0x400}
  - wrmsr: {PERFEVTSEL0: 0x5181d0, PMC0: 2^32-2, GLOBAL_CTRL: 1}
  - count: {loads: 5}
  - rdpmc: 0
  - expect: {value: 3, nmis: 1, apic.LVTPC: 0x10400}
  - rdmsr: GLOBAL_STATUS
  - expect: {value: 1}
  - wrmsr: {0x390: 1, PMC0: 2^32-1}
  - count: {loads: 1}
  - expect: {nmis: 1}
  - apic: {LVTPC: 0x400}
  - wrmsr: {0x390: 1, PMC0: 2^32-1}
  - count: {loads: 1}
  - expect: {nmis: 2}
  - {rdpmc: 99, returns: GP}
  - {rdmsr: 0x12345, returns: GP}
