# From Documentation/admin-guide/sysctl/kernel.rst. At a million samples a second, 1% is 10 ns for each.
about: The kernel lowers the sample rate if NMIs take more than their share of the time.
cpu: skylake-x
sysctl: {perf_cpu_time_max_percent: 1, perf_event_max_sample_rate: 1_000_000}
golden: false

events:
  A: {event: "branches:u", period: 1000}

steps:
  - repeat: {times: 8, steps: [{count: {A: 10_000}}, {tick: 1}]}
  - expect: {sysctl.perf_event_max_sample_rate: 1000..999_999}

cases:
  - sysctl: {perf_cpu_time_max_percent: 99, perf_event_max_sample_rate: 20_000}
    steps:
      - repeat: {times: 8, steps: [{count: {A: 10_000}}, {tick: 1}]}
      - expect: {sysctl.perf_event_max_sample_rate: 20_000}
