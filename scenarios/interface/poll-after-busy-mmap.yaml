about: A ring is readable if all of its samples were written while it was being mapped.
cpu: lunarlake
cpus: [atom]
with-fixes: true
golden: false

events:
  B: {event: "cpu_atom/rc0/", period: 100, attr: {wakeup_events: 1}}

steps:
  - munmap: B
  - mmap: B
  - poll: B
