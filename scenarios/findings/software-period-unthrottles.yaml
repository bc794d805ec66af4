# Stock Linux 7.3.8 fails `no-stuck`: A stands still although it is no longer throttled. The ioctl
# restarts the whole group but disables and enables only the software PMU, so the cached
# FIXED_CTR_CTRL is not written. It rests on no hardware assumption.
about: Changing a software member's period does not restart a throttled fixed counter.
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 2000}

events:
  A: {event: "instructions:u", period: 1000}
  faults: {event: page-faults, period: 1000, group: A}

steps:
  - count: {A: 2000}
  - period: {faults: 2000}
  - expect: {A.throttled: false}
  - count: {A: 500}

fails: no-stuck
