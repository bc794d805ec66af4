about: Once its events are closed, the hardware records nothing more.
cpu: skylake-x
golden: false

events:
  A: {event: "r81d0:upp", period: 1000, sample: [ip, branch_stack], attr: {branch_sample_type: 8}}
  B: "mem:0x1000:w"

steps:
  - count: {A: 2500, B: 1}
  - close: B
  - close: A
  - expect: {msr.PEBS_ENABLE: 0, msr.FIXED_CTR_CTRL: 0, msr.DEBUGCTL: 0x4000}  # freeze in SMM

cases:
  - cpu: sapphirerapids
    steps:
      - count: {A: 2500}
      - close: A
      - expect: {msr.PEBS_ENABLE: 0, msr.ARCH_LBR_CTL: 0}
  - cpu: zen4
    events:
      A: {event: "branches/period=1000,branch_type=any/u"}
    steps:
      - count: {A: 2500}
      - close: A
      - expect: {msr.DBG_EXTN_CFG: 0, msr.DEBUGCTL: 0}
  - cpu: zen3
    events:
      A: {event: "rc4/period=1000,branch_type=any/u"}
    steps:
      - close: A
      - expect: {msr.DBG_EXTN_CFG: 0x18}  # two bits must be 1
