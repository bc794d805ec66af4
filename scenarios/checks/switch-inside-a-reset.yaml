about: A switch exchanges two counts in the middle of their reset.
cpu: pantherlake
cpus: [atom]
tasks: [main, child]
golden: false

events:
  B: {event: "cpu_atom/branch-misses/u", task: main, attr: {inherit: 1, inherit_stat: 1}}

steps:
  - count: {B: 1}
  - fork: child
  - switch: child
  - reset: B
    during:
      - at: {in: x86_perf_event_update, after: rdpmc}
        do: [{switch: main}]
