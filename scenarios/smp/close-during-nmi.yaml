# Passes. The close waits for the handler, by its IPI and by RCU, before anything is freed.
about: Another CPU closes an event at every point of its NMI handler.
cpu: zen4
cpus: 2

events:
  A: {event: "branches:u", period: 1000}

steps:
  - overflow: A
    during:
      - at: anywhere
        do: [{close: A, cpu: 1}]
  - count: {A: 50}
  - expect: {A: 1000}
