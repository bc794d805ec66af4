# Passes. CPUs 0 and 15 share an L3, and CPU 191 is in the twelfth.
about: All 192 threads of an EPYC 9654, with counters shared by domain.
cpu: zen4
cpus: 192

events:
  first: {event: "amd_l3/event=0x04,umask=0xff/", cpu: 0}
  last: {event: "amd_l3/event=0x04,umask=0xff/", cpu: 191}
  fabric: "amd_df/event=0x1f,umask=0x7fe/"
  memory: "amd_umc_11/event=0x0a/"
  A: {event: "ex_ret_instr:u", period: 1000, cpu: 191}

steps:
  - expect: {sysfs.amd_l3/cpumask: "0,16,32,48,64,80,96,112,128,144,160,176"}
  - {count: {first: 10}, cpu: 15}
  - {count: {first: 200}, cpu: 176}
  - {count: {fabric: 3, memory: 4}, cpu: 100}
  - count: {A: 2500}
  - {read: first, cpu: 191}
  - {read: last, cpu: 0}
  - read: fabric
  - read: memory
  - expect: {first.read: 10, last.read: 200, fabric.read: 3, memory.read: 4, A.samples: 2}
