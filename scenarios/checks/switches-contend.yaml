about: A task that several CPUs want at once runs on one at a time.
cpu: zen2
cpus: 3
tasks: [main]
golden: false

events:
  A: {event: "branches:u", task: main}

steps:
  - switch: main
    cpu: 1
    during:
      - at: anywhere
        do: [{switch: main}, {switch: main, cpu: 2}]

cases:
  # It leaves a CPU on which it has preempted a system call.
  - events:
      A: {event: context-switches, cpu: 1, start: disabled}
    steps:
      - offline: 0
      - enable: A
        during:
          - at: {in: ctx_resched, before: entry}
            do: [{switch: main}, {switch: main, cpu: 2}]
