about: A cgroup's event counts for its tasks and those below it, wherever they have moved.
cpu: skylake-x
tasks: [main, other]
cgroups: [a, a/b, c]

events:
  A: {event: "branches:u", cpu: 0, cgroup: a}
  S: {event: cgroup-switches, cpu: 0}

steps:
  - count: {A: 1000}
  - move: {other: a/b}
  - switch: other
  - count: {A: 100}
  - move: {other: c}
  - count: {A: 1000}
  - move: {other: a}
  - count: {A: 20}
  - {rmdir: a, returns: EBUSY}
  - move: {other: c}
  - rmdir: a/b
  - rmdir: a
  - switch: main
  - read: A
  - read: S
  - expect: {A.read: 120, S.read: 2}
