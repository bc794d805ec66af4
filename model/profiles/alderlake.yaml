format: 1
base: sapphirerapids
about: Intel Alder Lake with SMT off, with perfmon version 5 and PEBS format 4
microcode: 0x37
threads-per-core: 1
threads-per-l3: 16
max-cpus: 16
l3-bytes: 30MiB
cpuid:
  0x1: [0x00090672, 0x800, 0x8004, 0xbfebfbff]
  0x7.0: [2, 0, 0, 0xfc18c410]
  0x7.1: [0x00400810, 0, 0, 0]
  # What both core types have. The P-cores have more counters than this admits.
  0xa: [0x07300605, 0, 0x7, 0x8603]
  0xf: [0, 0, 0, 0]
aliases: {0x02b7: 0x01b7}
core-types:
  core:
    cpuid:
      0x1a: [0x40000001, 0, 0, 0]
  atom:
    cpuid:
      0x1a: [0x20000001, 0, 0, 0]
      0x1c: [0xc000000b, 0x7, 0x7, 0]
    perf-capabilities: 0x74ff
    counters: 0x7_0000003f
    pebs-counters: 0x7_0000003f
    slots-per-cycle: 0
    topdown-metrics: 0
