about: Work comes after one period ioctl has returned, and while another that it overlapped has not.
cpu: haswell
cpus: 2
golden: false

events:
  A: {event: "branches:u", period: 100}

steps:
  - parallel:
      0: [{period: {A: 100}}, {overflow: A}]
      1: [{period: {A: 200}}]
