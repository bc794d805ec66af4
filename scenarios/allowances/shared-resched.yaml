about: An uncore counter misses one CPU's work while another makes room for a new event.
cpu: zen4
cpus: 2
golden: false

events:
  A: {event: "amd_df/event=0x2/", start: disabled}
  B: {event: "amd_df/event=0x2/"}

steps:
  - parallel:
      1: [{count: {B: 200}}]
      0: [{enable: A}]
  - expect: {B.truth: 1..199}
