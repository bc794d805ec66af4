# From perf_event_open(2). A branch takes 24 bytes, and the watermark is half of the area.
about: The mapped page says how far a trace has come, and its reader is woken at the watermark.
cpu: skylake-x
golden: false

events:
  T: {event: "intel_bts//u", task: main, aux-pages: 16, drain: manual}

steps:
  - count: {T: 100}
  - disable: T
  - poll: T
  - expect: {T.page.aux_head: 2400, T.poll: 0}
  - enable: T
  - count: {T: 1500}
  - poll: T
  - expect: {T.poll: 1..}
