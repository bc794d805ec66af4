about: A pinned event fails in the very switch of which it was to have a record.
cpu: zen2
tasks: [main, other]
golden: false

events:
  C: {event: "ibs_op/swfilt=1/uD", period: 200, task: other, attr: {context_switch: 1}}
  D: {event: "cycles:pD", period: 200}

steps:
  - disable: D
    during:
      - at: {in: cpu_function_call, before: entry}
        do: [{switch: other}]
