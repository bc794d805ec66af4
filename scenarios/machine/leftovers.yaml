about: A CPU that comes up is rid of what firmware or another kernel has left in its PMU.
cpu: zen4
cpus: 2
golden: false

steps:
  - {wrmsr: {GLOBAL_STATUS_SET: 1, GLOBAL_CTL: 1}, cpu: 1}
  - &again {repeat: {times: 1, steps: [{offline: 1}, {online: 1}]}}
  - {expect: {msr.GLOBAL_STATUS: 0, msr.GLOBAL_CTL: 0}, cpu: 1}

cases:
  - cpu: zen3
    steps: [{wrmsr: {DBG_EXTN_CFG: 0x10000}, cpu: 1}, *again, {expect: {msr.DBG_EXTN_CFG: 0x18}, cpu: 1}]  # two bits must be 1
  - cpu: skylake-x
    steps: [{wrmsr: {0x680: 0x1000}, cpu: 1}, *again, {expect: {msr.0x680: 0}, cpu: 1}]
