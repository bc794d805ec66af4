# The model counts alike with and without these bits. The values are those of the manuals.
about: What an event asks for beyond its selector reaches the registers.
cpu: skylake-x
golden: false

events:
  A: "cpu/event=0xb7,umask=0x1,offcore_rsp=0x10001/u"
  B: {event: "cpu/event=0xcd,umask=0x1,ldlat=30/upp", period: 1000}
  C: {event: "cpu/event=0xc6,umask=0x1,frontend=0x11/u"}
  D: "cpu/event=0xc0,any=1/u"

steps:
  - expect: {msr.0x1a6: 0x10001, msr.0x3f6: 30, msr.0x3f7: 0x11, msr.FIXED_CTR_CTRL: 0xe}
  - set: {sysfs.cpu/freeze_on_smi: 0}
  - expect: {msr.DEBUGCTL: 0}
  - set: {sysfs.cpu/freeze_on_smi: 1}
  - expect: {msr.DEBUGCTL: 0x4000}

cases:
  # Only INST_RETIRED.PREC_DIST, on counter 1, has the precise distribution. It stands in for cycles.
  - cpu: haswell
    events: &cycles {A: {event: "cycles:uppp", period: 1000}}
    steps: &distributed [{expect: {msr.0x187: 0x10c101c0}}]
  - {events: *cycles, steps: *distributed}
  - cpu: icelake-x
    events: "{slots,topdown-retiring}:u"
    steps: [{expect: {msr.FIXED_CTR_CTRL: 0xa000}}]
  # An L3 counter counts only for the slices and threads that it names.
  - cpu: zen2
    events: &l3 {A: "amd_l3/event=0x4,umask=0xff/"}
    steps: [{expect: {msr.0xc0010230: 0xff0f00000040ff04}}]
  - cpu: zen4
    events: *l3
    steps: [{expect: {msr.0xc0010230: 0x0300c0000040ff04}}]
  # The branch records stand still from the PMI on.
  - events: &stack {A: "cycles/period=1000,branch_type=any/u"}
    steps: [{expect: {msr.DEBUGCTL: 0x4801}}]
  - cpu: zen4
    events: *stack
    steps: [{expect: {msr.DEBUGCTL: 0x800, msr.DBG_EXTN_CFG: 0x40}}]
