about: The RDPMC loop may return what auto counter reload overwrites before the loop ends.
cpu: lunarlake
cpus: [atom]
needs: [auto-counter-reload]
golden: false

events:
  A: {event: "cpu_atom/instructions,acr_mask=0x1/u", period: 100}

steps:
  - rdpmc: A
    during:
      - at: {in: read_counter, after: rdpmc}
        do: [{overflow: A}]
