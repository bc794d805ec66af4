about: A precise sample holds the registers, data address and time of its PEBS record.
cpu: skylake-x
golden: false

events:
  exact:
    event: "r81d0:upp"
    period: 1000
    sample: [ip, time, addr, regs_intr]
    attr: {sample_regs_intr: 0xff01ff}
  next:
    event: "r82d0:up"
    period: 1000
    sample: [ip, time, addr, regs_intr]
    attr: {sample_regs_intr: 0xff01ff}

steps:
  - count: {exact: 2500, next: 2500}
  - disable: exact
  - disable: next
  - expect: {exact.samples: 2, next.samples: 2}

cases:
  - cpu: haswell
  - cpu: icelake-x
  - cpu: sapphirerapids
  - cpu: lunarlake
  - cpu: pantherlake
  - {cpu: icelake-x, patch: planted-faults.cocci, fails: sample-fields}
