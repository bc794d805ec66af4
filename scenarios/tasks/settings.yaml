# Passes. The kernel's own handlers take or refuse each value.
about: sysctl and sysfs change the driver's behaviour in mid-run.
cpu: skylake-x

events:
  A: {event: "branches:u", period: 1000}
  fast: {event: "cycles:u", freq: 50_000, start: closed}
  B: {event: "MEM_INST_RETIRED.ALL_LOADS:u", start: closed}

steps:
  - expect: {sysctl.perf_cpu_time_max_percent: 0, sysfs.cpu/caps/pmu_name: skylake}
  - {set: {sysctl.perf_cpu_time_max_percent: 101}, returns: EINVAL}
  - set: {sysctl.perf_event_max_sample_rate: 3000}
  - {open: fast, returns: EINVAL}
  - count: {A: 10_000}
  - expect: {A.throttled: 1, A.samples: 3}
  - {set: {sysfs.cpu/rdpmc: 3}, returns: EINVAL}
  - set: {sysfs.cpu/rdpmc: 0}
  - open: B
  - mmap: B
  - count: {B: 42}
  - rdpmc: B
  - expect: {B.page.cap_user_rdpmc: 0, B.read: 42}
