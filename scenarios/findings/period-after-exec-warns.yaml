# Stock Linux 7.3.8 fails `no-warn`. It rests on no hardware assumption.
about: The period of an event is changed after an exec has removed it.
cpu: skylake-x
golden: false

events:
  A: {event: "branches:u", period: 1000, task: main, attr: {remove_on_exec: 1}}

steps:
  - exec: main
  - period: {A: 2000}

fails: no-warn
seen-on: 7.3.8
