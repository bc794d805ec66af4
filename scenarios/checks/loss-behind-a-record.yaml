about: Samples are lost while earlier ones still wait behind a record that they have interrupted.
cpu: lunarlake
golden: false

events:
  A: {event: "branches:u", period: 100, sample: [cpu, ip, read], pages: 1, attr: {mmap_data: 1}}
  C: {event: "branches:pp", period: 100, sample: [branch_stack], attr: {branch_sample_type: 139280}}

steps:
  - map: main
    during:
      - at: {in: perf_event__output_id_sample, before: entry}
        do: [{fill-pebs: {with: C, room: 1}}]
