# The CPU is left with no cgroup. With the bug it has one, and the next switch warns.
about: The last cgroup event's refresh runs out inside a switch to another cgroup (59f139814086).
golden: false
cpu: skylake-x
tasks: [main, other]
cgroups: [a]

events:
  A: {event: branches, cpu: 0, cgroup: a, period: 1000, start: disabled}

steps:
  - move: {main: a}
  - ioctl: {A: REFRESH, arg: 1}
  - switch: other
    during: [{at: anywhere, do: [{overflow: A}]}]
  - switch: main

cases:
  - {patch: [../undo/cgroup-resurrected.cocci], fails: no-warn}
