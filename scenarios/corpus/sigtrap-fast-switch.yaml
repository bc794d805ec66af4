# The signal goes to the task that owns the event. With the bug, it goes to the one that is leaving.
about: A PMI comes after two threads have exchanged their events at a switch (34dc983cc162).
golden: false
cpu: skylake-x
tasks: [main, other]

events:
  A: {event: branches, task: main, cpu: 0, period: 1000, attr: {sigtrap: 1, remove_on_exec: 1, inherit: 1}}

steps:
  - thread: other
  - switch: other
    during: [{at: anywhere, do: [{overflow: A}]}]
  - switch: main

cases:
  - {patch: [../undo/sigtrap-fast-switch.cocci], fails: no-warn}
