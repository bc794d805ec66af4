about: A grace period ends while a group moves to another PMU.
cpu: alderlake
cpus: 2
tasks: [main, child]
cgroups: [a, a/b]
golden: false

events:
  B: {event: cpu-clock, task: main, attr: {inherit: 1}}
  E: {event: "cpu_core/event=0xd1,umask=0x1/u", group: B, start: closed, attr: {inherit: 1}}

steps:
  - open: E
    during:
      - at: {in: __do_sys_perf_event_open, after: "call put_pmu_ctx"}
        do: [{fork: child, cpu: 1}, {move: {main: "a/b"}, cpu: 1}]
