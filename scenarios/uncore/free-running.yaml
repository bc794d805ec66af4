about: Two events share a free-running counter, which wraps while they run.
cpu: skylake-x

events:
  A: {event: "uncore_iio_free_running_0/ioclk/"}
  B: {event: "uncore_iio_free_running_0/ioclk/", start: disabled}
  P: {event: "uncore_iio_free_running_1/bw_in_port3/"}

steps:
  - run: {cycles: 100000}
  - enable: B
  - run: {cycles: 100000}
  - read: A

cases:
  - {cpu: sapphirerapids}
  - cpu: alderlake
    events:
      A: {event: "uncore_imc_free_running_0/data_read/"}
      B: {event: "uncore_imc_free_running_1/data_write/", start: disabled}
