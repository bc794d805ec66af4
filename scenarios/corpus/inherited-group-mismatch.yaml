# The kernel refuses the read. With the bug, the child's B is added to the parent's C.
about: A group's members change after a fork, and then the group is read (32671e3799ca).
golden: false
cpu: skylake-x
tasks: [main, child]

events:
  A: {event: "branches:u", task: main, attr: {inherit: 1, read_format: 15}}
  B: {event: "branch-misses:u", group: A, attr: {inherit: 1}}
  C: {event: "cache-misses:u", group: A, start: closed, attr: {inherit: 1}}

steps:
  - fork: child
  - switch: child
  - count: {B: 1000}
  - switch: main
  - close: B
  - open: C
  - read: A

cases:
  - {patch: [../undo/inherited-group-mismatch.cocci], fails: exact}
