# The files are described in Documentation/ABI/testing/sysfs-devices-mapping.
about: sysfs says which bus or link each uncore box watches, on each die.
cpu: skylake-x
cpus: 4
packages: 2
golden: false

steps:
  - expect:
      sysfs.uncore_iio_1/die0: "0000:17"
      sysfs.uncore_iio_3/die1: "0000:01"
      sysfs.uncore_iio_5/die1: "0000:d7"
      sysfs.uncore_iio_0/die2: absent
  - &links
    expect:
      sysfs.uncore_upi_0/die0: "upi_0,die_1"
      sysfs.uncore_upi_1/die0: "upi_1,die_1"
      sysfs.uncore_upi_1/die1: "upi_1,die_0"

cases:
  - {cpu: sapphirerapids, steps: [*links]}
  - {packages: 1, steps: [{expect: {sysfs.uncore_upi_0/die0: absent}}]}
