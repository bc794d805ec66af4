# The ring is gone by then, so the record has nowhere to go.
about: An event's task is switched in, and samples, after the event's close has begun.
cpu: skylake-x
tasks: [main, other]
golden: false

events:
  A: {event: "r81d0:p", period: 100, task: other}

steps:
  - close: A
    during:
      - at: {in: perf_event_ctx_lock_nested, before: entry}
        do: [{switch: other}, {assist: A}]
