about: A read may give what was counted after it began and before a reset that overlaps it.
cpu: zen2
cpus: 3
golden: false

events:
  A: {event: "amd_df/event=0x2/"}

steps:
  - read: A
    cpu: 2
    during:
      - at: {in: perf_read, before: entry}
        do: [{count: {A: 1}}]
      - at: {in: put_ctx, before: entry}
        do: [{reset: A, cpu: 0}]
  - expect: {A.read: 1, A.truth: 0}
