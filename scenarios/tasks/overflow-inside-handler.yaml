# Passes. Until the handler has re-armed the counter, the second overflow is left out.
about: A counter overflows again at every point of its own NMI handler.
cpu: zen4

events:
  A: {event: "branches:u", period: 1000}

steps:
  - overflow: A
    during:
      - at: anywhere
        do: [{overflow: A}]
  - expect: {A.truth: 1000..2000}
