# Passes. The difference is taken in 48 bits, so the count goes on past the counter's wrap.
about: A process counter wraps while its task runs.
cpu: zen4
driver: hwpmc
tasks: [ls, shell]

events:
  process: {event: "branches:u", task: ls}

steps:
  - count: {process: 2^48-5}
  - switch: shell
  - switch: ls
  - count: {process: 12}
  - switch: shell
  - expect: {process: 2^48+7}

cases:
  - {options: {path: legacy}}
