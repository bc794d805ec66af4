about: AMD counts the energy of the package and of each core, and moves the events off a CPU that leaves.
cpu: zen4
cpus: 4

events:
  P: {event: "power/energy-pkg/"}
  C: {event: "power_core/energy-core/", cpu: 2}

steps:
  - run: {cycles: 5ms}
  - offline: 0
  - offline: 2
  - run: {cycles: 5ms}
  - read: P
  - read: C
  - expect: {P.read: 5150000000..5160000000, sysfs.power/cpumask: "1"}
