# Stock Linux 7.3.8 fails `no-stuck`. It rests on no hardware assumption.
about: A pinned cgroup event does not fit when a task moves into its cgroup.
cpu: skylake-x
cgroups: [a]
golden: false

events:
  A: {event: "branches:ue", task: main}
  B: {event: "branch-misses:uD", cgroup: a}

steps:
  - move: {main: a}
  - count: {A: 100}

fails: no-stuck
seen-on: 7.3.8
