about: An NMI that waits to be taken uses up part of a new limit.
cpu: skylake-x
cpus: 3
hardware: {pmi-skid: 1}
golden: false

events:
  B: {event: "r81d0:u", period: 100}

steps:
  - overflow: B
  - parallel:
      0: [{count: {B: 500}}]
      1: [{ioctl: {B: ID}}]
      2: [{ioctl: {B: REFRESH, arg: 3}}]
