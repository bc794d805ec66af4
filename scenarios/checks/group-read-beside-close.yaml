about: A read of a member gives the times of either event while its leader is being closed.
cpu: pantherlake
cpus: 2
golden: false

events:
  B: {event: ref-cycles}
  A: {event: r82d0, sample: [read], group: B}

steps:
  - disable: B
  - count: {B: 400}
  - close: B
    during:
      - at: {in: __perf_effective_state, before: entry}
        do: [{read: A, cpu: 1}]
