# Passes. The switch and the tick wait until the kernel lets them in.
about: A tick and a context switch arrive at every point of a read().
cpu: zen4
tasks: [reader, other]

events:
  A: {event: "branches:u", task: reader}

steps:
  - count: {A: 100}
  - read: A
    during:
      - at: anywhere
        do: [{tick: 1}, {switch: other}, {count: {A: 1000}}, {switch: reader}]
  - count: {A: 10}
  - read: A
  - expect: {A.read: 110}
