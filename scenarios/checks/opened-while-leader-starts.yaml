about: A member that is opened while another CPU enables its leader starts with that call.
cpu: zen4
cpus: 2
golden: false

events:
  A: {event: branch-misses, start: disabled}
  B: {event: task-clock, group: A, start: closed}

steps:
  - open: B
    during:
      - at: {in: exclusive_event_installable, before: entry}
        do: [{enable: A, cpu: 1}]
