about: A sample holds the registers, call chain, data address and times of its instruction.
cpu: skylake-x
golden: false

events:
  A:
    event: "branches:u"
    period: 1000
    task: main
    sample: [ip, time, addr, read, callchain, regs_user, regs_intr]
    attr: {sample_regs_user: 0xff01ff, sample_regs_intr: 0xff01ff}

steps:
  - run: {cycles: 30000, rates: {A: 1/10}}
  - expect: {A.samples: 3}

cases:
  - cpu: zen4
  - events:
      A: {event: "branches:u", period: 1000, sample: [ip, read], attr: {read_format: 23}}
  - events:
      A:
        event: "page-faults:u"
        period: 1
        sample: [ip, addr, callchain, regs_user]
        attr: {sample_regs_user: 0xff01ff}
    steps: [{count: {A: 3}}]
  - events:
      A: {event: "mem:0x1000/8:w:u", period: 1, sample: [ip, addr]}
    steps: [{count: {A: 3}}]
  - {patch: planted-faults.cocci, fails: sample-fields}
