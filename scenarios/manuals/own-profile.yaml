# A profile file beside the scenario turns SMT off on Skylake-SP. The core then has eight general
# counters, and still has PEBS on the first four only.
cpu: skylake-smt-off.profile
driver: none
events: {I: "instructions:u"}

steps:
  - expect: {cpuid.0xa.0.eax: 0x07300804, cpuid.0x1.0.eax: 0x00050654, msr.GLOBAL_CTRL: 0xff}
  - wrmsr: {PMC7: 2^32-10, PERFEVTSEL7: 0x5300c0}
  - count: {I: 15}
  - rdpmc: 7
  - expect: {value: 5, msr.GLOBAL_STATUS: 0x80, nmis: 1}
  - {rdpmc: 8, returns: GP}
  - wrmsr: {PEBS_ENABLE: 0xf}
  - {wrmsr: {PEBS_ENABLE: 0x10}, returns: GP}
