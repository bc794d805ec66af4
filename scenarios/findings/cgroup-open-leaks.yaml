# Stock Linux 7.3.8 fails `no-leak`. It rests on no hardware assumption.
about: An allocation fails while a cgroup event is opened.
cpu: skylake-x
cgroups: [a]
golden: false

events:
  A: {event: "branches:u", cgroup: a, start: closed}

steps:
  - open: A
    during:
      - at: {in: perf_cgroup_ensure_storage, before: entry}
        do: [{fail: any}]

fails: no-leak
seen-on: 7.3.8
