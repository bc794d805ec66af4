about: Each processor has the PMUs of its hardware in sysfs, and no others.
cpu: skylake-x
golden: false

steps:
  - expect:
      sysfs.cpu/events/mem-loads: present
      sysfs.cpu/format/any: present
      sysfs.uncore_cha_1/type: present
      sysfs.uncore_cha_2/type: absent
      sysfs.uncore_iio_5/die0: present
      sysfs.uncore_iio_free_running_5/type: present
      sysfs.uncore_imc_1/events/cas_count_read: present
      sysfs.uncore_m2m_1/type: present
      sysfs.uncore_upi_1/type: present
      sysfs.power/events/energy-ram: present
      sysfs.cstate_core/events/c6-residency: present
      sysfs.cstate_pkg/events/c6-residency: present
      sysfs.msr/events/smi: present

cases:
  - cpu: sapphirerapids
    steps:
      - expect:
          sysfs.cpu/events/topdown-mem-bound: present
          sysfs.cpu/format/any: absent
          sysfs.uncore_cha_1/type: present
          sysfs.uncore_cha_2/type: absent
          sysfs.uncore_iio_free_running_1/type: present
          sysfs.uncore_iio_free_running_2/type: absent
          sysfs.uncore_imc_1/alias: present
          sysfs.uncore_imc_free_running/type: present
          sysfs.uncore_m2m_1/type: present
          sysfs.uncore_upi_1/type: present
  - cpu: alderlake
    cpus: [core, atom]
    steps:
      - expect:
          sysfs.cpu_core/events/slots: present
          sysfs.cpu_atom/events/slots: absent
          sysfs.cpu_atom/events/mem-loads: present
          sysfs.uncore_arb_1/type: present
          sysfs.uncore_cbox_1/type: present
          sysfs.uncore_clock/type: present
          sysfs.uncore_imc_1/type: present
          sysfs.uncore_imc_free_running_1/type: present
  - cpu: zen2
    steps:
      - expect:
          sysfs.cpu/caps/branches: absent
          sysfs.amd_df/type: present
          sysfs.amd_l3/format/slicemask: present
          sysfs.amd_umc_0/type: absent
          sysfs.ibs_op/format/l3missonly: absent
  - cpu: zen4
    steps:
      - expect:
          sysfs.amd_df/type: present
          sysfs.amd_l3/format/sliceid: present
          sysfs.amd_umc_0/type: present
          sysfs.ibs_fetch/format/l3missonly: present
          sysfs.ibs_op/caps/zen4_ibs_extensions: present
          sysfs.ibs_op/format/ldlat: absent
          sysfs.power_core/events/energy-core: present
