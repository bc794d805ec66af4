about: One CPU reads an event while another disables it.
cpu: skylake-x
cpus: 2

# An event with no `cpu` or `task` counts on CPU 0.
events:
  A: "branches:u"

steps:
  - count: {A: 100}
  - parallel:          # `pmusim run` tries one interleaving, and `pmusim explore` the others
      0: [{read: A}]
      1: [{disable: A}]
  - expect: {A: 100, A.read: 100}

explore: {preemptions: 2}
