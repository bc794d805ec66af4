about: The loss of a drain's last records shows before its samples, which wait behind a COMM record.
cpu: icelake-x
tasks: [main, second]
golden: false

events:
  B: {event: branches, period: 10000}
  E: {event: "branches:up", period: 100, sample: [read], pages: 1, attr: {comm: 1}}

steps:
  - thread: second
    during:
      - at: {in: perf_event__output_id_sample, before: entry}
        do: [{overflow: B}]
