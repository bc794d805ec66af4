about: An mmap keeps a ring whose only other mapping goes meanwhile, so its sample is no new one.
cpu: pantherlake
cpus: [atom, atom]
with-fixes: true
golden: false

events:
  A: {event: "cpu_atom/event=0xd3,umask=0x1/up", period: 100}

steps:
  - assist: A
  - disable: A
  - mmap: A
    cpu: 1
    during:
      - at: {in: __perf_mmap_to_page, before: entry}
        do: [{munmap: A}]
