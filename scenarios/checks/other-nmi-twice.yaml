about: Each NMI from another source is claimed, also one that is raised inside the one before.
cpu: skylake-x
golden: false

steps:
  - nmi: other
    during: [{at: anywhere, do: [{nmi: other}]}]
  - expect: {nmis: 2}
