about: A clock samples behind a record that is being written.
cpu: pantherlake
golden: false

events:
  C: {event: cpu-clock, freq: 1000, attr: {comm: 1}}

steps:
  - rename: main
    during:
      - at: {in: __output_copy, before: entry}
        do: [{tick: 40}]
