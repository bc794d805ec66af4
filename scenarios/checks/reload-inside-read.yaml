# The call begins with the counter past its overflow. The assist overwrites that excess, so the
# truth dips, and the kernel's own instructions have raised it again by the time the call returns.
about: A read completes a delayed assist.
cpu: skylake-x
hardware: {assist-delay: 500}
golden: false

events:
  A: {event: "instructions:p", period: 1000}

steps:
  - overflow: A
  - count: {A: 5}
  - read: A
