about: An event moves to another counter while its PMI is on the way, and so gets no sample.
cpu: icelake-x
hardware: {pmi-skid: 200}
tasks: [main, other]
golden: false

events:
  A: {event: "instructions:u", start: disabled}
  B: {event: "branch-misses:u", freq: 100}
  C: {event: "cpu/event=0xb7,umask=0x1/u", task: main}

steps:
  - switch: other
  - overflow: B
  - enable: A
