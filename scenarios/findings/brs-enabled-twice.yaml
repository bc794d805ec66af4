# Stock Linux 7.3.11 fails `branch-stack`. It rests on no hardware assumption.
about: An NMI comes as BRS is enabled, so that its count of users is one too high from then on.
cpu: zen3
golden: false

events:
  A: {event: "rc4/period=100,branch_type=any/u", start: disabled}

steps:
  - enable: A
    during: [{at: {in: amd_brs_enable, before: entry}, do: [{nmi: other}]}]
  - count: {A: 350}

fails: branch-stack
seen-on: 7.3.11
