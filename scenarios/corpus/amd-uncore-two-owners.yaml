# CPU 1 stays the only owner, and A is exact. With the bug, CPU 0 is made an owner as well, so the
# timer on CPU 1 gives up polling A, whose counter then runs too far between two reads.
about: A CPU that does not own the L3 counters goes offline (0ae655bce193).
golden: false
cpu: zen2
cpus: 3

events:
  A: "amd_l3/event=0x04,umask=0xff/"

steps:
  - offline: 0
  - online: 0
  - expect: {sysfs.amd_l3/cpumask: "1"}
  - offline: 2
  - {run: {cycles: 70s, rates: {A: 700}}, cpu: 1}
  - read: A

cases:
  - {patch: [../undo/amd-uncore-two-owners.cocci], fails: exact}
  # The reported symptom, which needs no timer: tools open an event on each CPU of the mask.
  - &advertised
    steps: [{offline: 0}, {online: 0}, {offline: 2}, {expect: {sysfs.amd_l3/cpumask: "1"}}]
  - {<<: *advertised, patch: [../undo/amd-uncore-two-owners.cocci], fails: expect}
