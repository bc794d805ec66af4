about: Throttling a software event puts no occurrence in doubt that came before its reset.
cpu: zen3
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  A: {event: "branches:u", freq: 1000}
  faults: {event: "page-faults:u", period: 2, group: A}

steps:
  - count: {faults: 2}
  - reset: faults
  - overflow: A
  - expect: {A.throttled: true, faults.samples: 1}
