about: A PMU that CPUs share names one that is online for each package.
cpu: skylake-x
cpus: 4
packages: 2
golden: false

steps:
  - expect: {sysfs.uncore_cha_0/cpumask: "0,2", sysfs.power/cpumask: "0,2", sysfs.cstate_pkg/cpumask: "0,2"}
  - offline: 2
  - expect: {sysfs.uncore_imc_0/cpumask: "0,3", sysfs.power/cpumask: "0,3", sysfs.cstate_core/cpumask: "0,3"}
  - offline: 3
  - expect: {sysfs.uncore_cha_0/cpumask: 0, sysfs.power/cpumask: 0}
  - online: 2
  - online: 3
  - expect: {sysfs.uncore_cha_0/cpumask: "0,2", sysfs.power/cpumask: "0,2"}

cases:
  - cpu: sapphirerapids
  - cpu: zen4
    steps:
      - expect: {sysfs.amd_df/cpumask: "0,2", sysfs.amd_l3/cpumask: "0,2"}
      - offline: 2
      - expect: {sysfs.amd_df/cpumask: "0,3", sysfs.amd_l3/cpumask: "0,3"}
      - offline: 3
      - online: 2
      - expect: {sysfs.amd_df/cpumask: "0,2", sysfs.amd_umc_0/cpumask: 0}
