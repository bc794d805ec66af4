# The kernel refuses the read. With the bug, the child's C is added to the parent's B.
about: A child's group loses a member, and then the parent's is read (32671e3799ca).
golden: false
cpu: skylake-x
tasks: [main, child]

events:
  A: {event: "branches:u", task: main, attr: {inherit: 1, read_format: 15}}
  B: {event: "branch-misses:u", group: A, attr: {inherit: 1, remove_on_exec: 1}}
  C: {event: "cache-misses:u", group: A, attr: {inherit: 1}}
  own: {event: page-faults, task: main}

steps:
  - fork: child
  - exec: child
  - count: {C: 1000}
  - read: A

cases:
  - {patch: [../undo/inherited-group-mismatch.cocci], fails: exact}
