# The start clears the old sample first. With the bug, the NMI takes it for a new one.
about: Another source's NMI comes while an IBS event starts after a stop with a sample (1b044ff3c17e).
golden: false
cpu: zen4

events:
  F: {event: "ibs_fetch//", period: 16000}

steps:
  - pmi: hold
  - overflow: F
  - disable: F
  - pmi: deliver
  - enable: F
    during: [{at: anywhere, do: [{nmi: other}]}]
  - count: {F: 20000}

cases:
  - {patch: [../undo/ibs-start-stale-sample.cocci], fails: exact}
