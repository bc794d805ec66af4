about: A cgroup is removed while its event is being closed.
cpu: pantherlake
cpus: 2
cgroups: [a, a/b]
golden: false

events:
  A: {event: "branches:u", cpu: 1, cgroup: "a/b"}

steps:
  - close: A
    during:
      - at: {in: perf_detach_cgroup, before: entry}
        do: [{rmdir: "a/b", cpu: 0}]
