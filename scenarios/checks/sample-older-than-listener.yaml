about: A sample shows only after SIGIO has been asked for, as it waited behind another record.
cpu: zen3
cpus: 2
tasks: [other]
golden: false

events:
  A: {event: "instructions:u", period: 100, attr: {mmap_data: 1}}

steps:
  - map: other
    during:
      - at: {in: perf_event__output_id_sample, before: entry}
        do: [{overflow: A}, {fcntl: A, cpu: 1}]
