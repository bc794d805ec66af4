about: A package goes offline just after its last uncore event is closed, while the polling timer would be due.
cpu: zen5
cpus: 2
packages: 2
golden: false

events:
  A: {event: "amd_l3/event=0x04,umask=0xff/", cpu: 1}

steps:
  - close: A
  - offline: 1
  - run: {cycles: 1000}
