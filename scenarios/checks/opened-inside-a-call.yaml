about: An event that arrives by IPI in the middle of a call, and does not fit, has not run.
cpu: icelake-x
cpus: 2

events:
  A: {event: "cycles:ue"}
  B: {event: "cycles:u", start: closed}

steps:
  - close: A
    during:
      - at: {in: perf_remove_from_owner, before: entry}
        do: [{open: B, cpu: 1}]
  - read: B
