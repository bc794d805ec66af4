about: An exec starts one event and removes another.
cpu: skylake-x

events:
  A: {event: "branches:u", task: main, start: disabled, attr: {enable_on_exec: 1}}
  B: {event: "branches:u", task: main, attr: {remove_on_exec: 1}}

steps:
  - count: {A: 100}
  - exec: main
  - count: {A: 20}
  - read: A
  - read: B
  - expect: {A.read: 20, B.read: 100}
