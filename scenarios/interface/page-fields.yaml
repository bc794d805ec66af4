# From perf_event_open(2).
about: The mapped page says how wide the counter is, and how to turn time stamps into perf's time.
cpu: skylake-x
golden: false

events:
  A: {event: "branches:u", task: main}
  clocked: {event: "cycles:u", task: main, attr: {use_clockid: 1, clockid: 1}}

steps:
  - mmap: A
  - mmap: clocked
  - expect: {A.page.pmc_width: 48, A.page.cap_user_rdpmc: 1, A.page.cap_user_time: 1, A.page.cap_user_time_zero: 1}
  - expect: {clocked.page.cap_user_time: 1, clocked.page.cap_user_time_zero: 0}
