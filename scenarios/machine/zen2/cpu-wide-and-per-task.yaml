# Passes. `system` sees all 123 branches, and `process` the 20 of its own task.
about: A CPU-wide counter runs before, during and after a per-task one.
cpu: zen2
tasks: [shell, ls]

events:
  system: {event: "branches:u", cpu: 0}
  process: {event: "branches:u", task: ls}

steps:
  - count: {system: 100}
  - switch: ls
  - count: {system: 20}
  - switch: shell
  - count: {system: 3}
  - read: system
  - read: process
  - expect: {system.read: 123, process.read: 20}
