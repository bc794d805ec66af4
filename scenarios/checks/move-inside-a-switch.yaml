about: A task is moved to another cgroup while it is being switched in.
cpu: icelake-x
cpus: 2
tasks: [main, other]
cgroups: [a, a/b]
golden: false

events:
  A: {event: context-switches, period: 10}
  P: {event: cgroup-switches}

steps:
  - switch: other
    during:
      - at: {in: perf_swevent_event, before: entry}
        do: [{move: {other: "a/b"}, cpu: 1}]
