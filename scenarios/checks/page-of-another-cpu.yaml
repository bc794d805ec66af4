about: A task reads the page of its event for another CPU, which waits for no turn here.
cpu: haswell
cpus: 2
golden: false

events:
  E: {event: "instructions:p", period: 100}
  F: {event: branches, period: 100, task: main, cpu: 1}
  I: {event: branches, task: main}
  K: {event: "r81d0:u"}

steps:
  - rdpmc: F
