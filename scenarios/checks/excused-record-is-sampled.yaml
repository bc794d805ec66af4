about: A record whose event has been reloaded since is still sampled before the next.
cpu: lunarlake
cpus: [atom]
hardware: {assist-delay: 2000, pmi-skid: 2000}
golden: false

events:
  A: {event: "cpu_atom/r82d0/up", freq: 1000}
  D: {event: "cpu_atom/branches/u", freq: 1000, group: A}
  E: {event: "cpu_atom/rc4,acr_mask=0x3/up", period: 200, sample: [read], group: A}

steps:
  - overflow: D
