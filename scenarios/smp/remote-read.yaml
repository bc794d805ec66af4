# Passes. The read goes to CPU 1 by IPI, and an NMI there at any point of either half does no harm.
about: CPU 0 reads an event of CPU 1 while it overflows.
cpu: zen4
cpus: 2

events:
  A: {event: "branches:u", period: 1000, cpu: 1}

steps:
  - count: {A: 600}
  - read: A
  - read: A
    cpu: 0
    during:
      - at: anywhere
        do: [{overflow: A}]
  - count: {A: 10}
