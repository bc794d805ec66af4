# Passes. A core event ends with its CPU. The L3 event moves to the CPU that is left and misses nothing.
about: A CPU goes offline and comes back.
cpu: zen4
cpus: 2

events:
  core: {event: "branches:u", cpu: 0}
  l3: {event: "amd_l3/event=0x04,umask=0xff/", cpu: 0}
  later: {event: "branches:u", cpu: 0, start: closed}

steps:
  - count: {core: 10, l3: 10}
  - expect: {sysfs.amd_l3/cpumask: 0}
  - offline: 0
  - expect: {sysfs.amd_l3/cpumask: 1}
  - {count: {l3: 5}, cpu: 1}
  - {open: later, returns: ENODEV}
  - {offline: 1, returns: EBUSY}
  - online: 0
  - open: later
  - count: {core: 7, l3: 1}
  - read: core
  - read: later
  - read: l3
  - expect: {core.read: 10, later.read: 7, l3.read: 16}
