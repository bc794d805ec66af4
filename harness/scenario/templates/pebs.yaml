about: A PEBS record is written at every possible point inside read().
cpu: skylake-x

# A `p` modifier and a period make a PEBS event.
events:
  P: {event: "branches:upp", period: 1000}

# hardware: {pmi-skid: 40}   # `pmusim list choices` has what else the manuals leave open

steps:
  - assist: P              # counts until the hardware writes a record
  - assist: P              # `fill-pebs: {with: P, room: 1}` would go on to the buffer's threshold
  - read: P
    during:                # inside the driver code of this step
      - at: anywhere       # or one place: {in: intel_pmu_read_event, after: entry}
        do: [{assist: P}]
  - disable: P
  - expect: {P.samples: 1.., P.lost: 0}
