about: sysfs describes the select registers and the architectural events as the manuals do.
cpu: skylake-x
golden: false

steps:
  - expect:
      sysfs.cpu/format/event: "config:0-7"
      sysfs.cpu/format/umask: "config:8-15"
      sysfs.cpu/format/edge: "config:18"
      sysfs.cpu/format/inv: "config:23"
      sysfs.cpu/format/cmask: "config:24-31"
      sysfs.cpu/events/cpu-cycles: "event=0x3c"
      sysfs.cpu/events/cache-misses: "event=0x2e,umask=0x41"
      sysfs.cpu/caps/branches: 32
      sysfs.uncore_imc_0/format/event: "config:0-7"
      sysfs.power/events/energy-pkg.unit: Joules

cases:
  - cpu: lunarlake
    cpus: [core, atom]
    steps:
      - expect:
          sysfs.cpu_core/cpus: 0
          sysfs.cpu_atom/cpus: 1
          sysfs.cpu_core/events/topdown-retiring: "event=0x00,umask=0x80"
          sysfs.cpu_atom/events/topdown-retiring: "event=0xc2,umask=0x02"
          sysfs.cpu_atom/events/instructions: "event=0xc0"
  - cpu: zen2
    steps:
      - expect:
          sysfs.cpu/format/event: "config:0-7,32-35"
          sysfs.cpu/events/cpu-cycles: "event=0x76"
          sysfs.amd_df/format/event: "config:0-7,32-35,59-60"
          sysfs.amd_l3/format/threadmask: "config:56-63"
  - cpu: zen4
    steps:
      - expect:
          sysfs.cpu/caps/branches: 16
          sysfs.amd_df/format/event: "config:0-7,32-37"
          sysfs.amd_df/format/umask: "config:8-15,24-27"
          sysfs.amd_l3/format/threadmask: "config:56-57"
          sysfs.ibs_op/format/cnt_ctl: "config:19"
