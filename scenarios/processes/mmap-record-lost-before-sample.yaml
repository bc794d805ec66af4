about: An MMAP record is lost while the sample of an NMI that has interrupted it awaits publication.
cpu: zen3
with-fixes: true
golden: false

events:
  C: {event: "branch-misses:u", period: 100, task: main, cpu: 0, attr: {inherit: 1}}
  A: {event: cycles, period: 311, sample: [ip, read, tid, time], pages: 1, drain: manual, group: C, attr: {inherit: 1, mmap2: 1, mmap_data: 1}}

steps:
  - read: C
  - overflow: C
  - map: main
