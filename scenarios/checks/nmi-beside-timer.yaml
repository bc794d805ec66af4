about: An NMI that falls due while another CPU runs a timer is taken before the work goes on.
cpu: icelake-x
cpus: 2
hardware: {pmi-skid: 100}
sysctl: {perf_event_max_sample_rate: 10_000_000}
golden: false

events:
  A: {event: "branches:u", period: 100}
  clock: {event: cpu-clock, period: 10000, cpu: 1}

steps:
  - run: {cycles: 900us, rates: {A: 0.1}}
  - expect: {A.samples: 2000..2700}
