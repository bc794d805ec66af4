about: Zen 3 records the 16 branches after an overflow, and so ends each period with them.
cpu: zen3
tasks: [main, other]

events:
  A: {event: "rc4/period=1000,branch_type=any/u", sample: [ip, period]}
  B: {event: "instructions:u", period: 700}

steps:
  - count: {A: 2990}
  - count: {B: 1000}
  - switch: other
  - count: {A: 2500}
  - expect: {A.samples: 5, sysfs.cpu/caps/branches: 16}

cases:
  - {patch: [../seeded/brs-oldest-first.cocci], fails: branch-stack}
