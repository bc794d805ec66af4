about: One CPU's tick says nothing of an uncore event that another CPU is rotating.
cpu: zen3
cpus: 2
golden: false

events:
  A: {event: "amd_df/event=0x2/"}
  B: {event: "amd_df/event=0x2/e"}

steps:
  - tick: 3
    cpu: 0
    during:
      - at: {in: amd_uncore_stop, after: rdpmc, hit: 3}
        do: [{tick: 1, cpu: 1}, {run: {cycles: 5000}, cpu: 1}]
  - read: A
