about: A reset clears the snapshot in a record that a plain PEBS event shares.
cpu: pantherlake
hardware: {assist-delay: 20}
golden: false

events:
  A: {event: "r81d0:p", period: 100, sample: [read]}
  B: {event: "cpu_core/cmask=1,inv/p", period: 100}

steps:
  - reset: A
    during:
      - at: {in: perf_event_for_each_child, before: entry}
        do: [{overflow: A}]
  - assist: A
