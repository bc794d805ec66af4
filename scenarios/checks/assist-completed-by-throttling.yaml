about: An assist that a clock's throttling completes has its snapshot.
cpu: pantherlake
cpus: [atom]
hardware: {assist-delay: 200}
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  A: {event: "cpu_atom/event=0x34,umask=0x7e/u"}
  B: {event: cpu-clock, period: 10000, group: A}
  C: {event: "cpu_atom/instructions/up", period: 100, sample: [read], group: A}

steps:
  - run: {cycles: 50000, rates: {C: 1}}
