about: The driver moves the second offcore event to the other encoding, which is the same event.
cpu: icelake-x

events:
  A: {event: "cpu/event=0xb7,umask=0x1,config1=0x10001/u"}
  B: {event: "cpu/event=0xb7,umask=0x1,config1=0x10002/u"}

steps:
  - count: {B: 7}
  - read: B
  - expect: {B.read: 7}

cases:
  - {cpu: haswell}
  - {cpu: skylake-x}
  - {cpu: alderlake, cpus: [atom], events: {A: "cpu_atom/r1b7,config1=1/u", B: "cpu_atom/r1b7,config1=2/u"}}
  - {cpu: lunarlake, cpus: [atom], events: {A: "cpu_atom/r1b7,config1=1/u", B: "cpu_atom/r1b7,config1=2/u"}}
  - {cpu: sapphirerapids, events: &two {A: "cpu/r12a,config1=1/u", B: "cpu/r12a,config1=2/u"}}
  - {cpu: lunarlake, events: *two}
