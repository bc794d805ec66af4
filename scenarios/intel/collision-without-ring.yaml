about: A child's armed counter collides with another's record, and no ring is left to hear of the loss.
cpu: haswell
tasks: [main, child]
with-fixes: true
golden: false

events:
  A: {event: "branches:up", period: 100}
  C: {event: "branches:p", period: 200, sample: [read, tid], attr: {inherit: 1}, cpu: 0, task: main}

steps:
  - exec: main
  - thread: child
  - switch: child
  - exit: main
    during:
      - at: {in: perf_ctx_disable, before: entry}
        do: [{overflow: C}]
  - switch: child
  - overflow: A
