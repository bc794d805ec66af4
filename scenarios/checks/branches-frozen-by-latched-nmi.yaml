about: A second PEBS record is written while the first one's NMI waits, with the LBRs frozen.
cpu: alderlake
cpus: [atom, core]
hardware: {pmi-skid: 1}
tasks: [main, other]
golden: false

events:
  A: {event: "cpu_atom/branches/p", period: 100, sample: [branch_stack, stack_user], attr: {branch_sample_type: 49160}}

steps:
  - overflow: A
  - exec: other
    cpu: 1
    during:
      - at: {in: perf_event_context_sched_in, before: entry}
        do: [{assist: A}]
