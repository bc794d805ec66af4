# The published head only rises. With the bug, the interrupted writer publishes an older head over
# the one that the PMI published.
about: A PMI writes a sample while a context switch writes a record to the same ring (1b038c6e05ff).
golden: false
cpu: skylake-x
tasks: [main, other]

events:
  A: {event: "branches:u", period: 1000, attr: {context_switch: 1}}

steps:
  - switch: other
    during:
      - at: anywhere
        do: [{overflow: A}]

cases:
  - {patch: [../undo/rb-head-backwards.cocci], fails: head-monotonic}
