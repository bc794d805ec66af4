about: A task's time stands still while its events make way for a pinned event of the CPU.
cpu: sapphirerapids

events:
  task: {event: "cycles:u", task: main}
  other: {event: "branch-misses:u"}
  pinned: {event: "branches:uD", start: disabled}

steps:
  - repeat: {times: 20, steps: [{enable: pinned}, {disable: pinned}]}
  - read: task
