# Passes. Six events cannot be one group on four counters, so the last two are opened on their own.
about: A weak group lets go of the members that do not fit.
cpu: skylake-x

events: "{r0124,r0224,r0324,r0424,r0524,r0624}:uW"

steps:
  - count: {r0124: 10}
  - tick: 1
  - count: {r0624: 7}
  - read: r0124
  - read: r0624
  - expect: {r0124: 10, r0624: 7}

cases:
  - events: "{r0124,r0224,r0324,r0424,r0524,r0624}:u"
    fails: expect
