about: The PMI of a PEBS record comes a whole period late, and that period gets no sample.
cpu: icelake-x
hardware: {pmi-skid: 150}

events:
  A: {event: "branches:up", period: 100, attr: {wakeup_events: 1}}

steps:
  - count: {A: 330}
  - expect: {A.samples: 1}

cases:
  # The handler throttles it, so it is never armed again.
  - {sysctl: {perf_event_max_sample_rate: 1000}}
  # What an assist overwrites does not shorten the skid.
  - hardware: {pmi-skid: 100}
    steps: [{count: {A: 1000}}]
  - hardware: {pmi-skid: 500, assist-delay: 240}
    steps: [{count: {A: 600}}]
