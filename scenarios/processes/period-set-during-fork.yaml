about: A child may have either period, if its parent's is set during the fork.
cpu: skylake-x
cpus: 2
tasks: [main, child]
with-fixes: true
golden: false

events:
  B: {event: "branch-misses:u", period: 200, sample: [read, tid], task: main, cpu: 0, attr: {inherit: 1}}

steps:
  - fork: child
    during:
      - at: {in: put_ctx, before: entry}
        do: [{period: {B: 100}, cpu: 1}]
  - switch: child
  - count: {B: 1}
