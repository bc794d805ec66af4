about: Another CPU ticks while the rotation of an uncore PMU stands still.
cpu: zen4
cpus: 3
golden: false

events:
  B: {event: "amd_df/event=0x2/"}
  C: {event: "amd_df/event=0x2/e"}

steps:
  - tick: 2
    during:
      - at: {in: perf_mux_hrtimer_restart, before: entry, hit: 2}
        do: [{tick: 10, cpu: 2}]
