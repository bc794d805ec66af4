about: A read that a reset overlaps may give less than the truth at either end of the call.
cpu: zen2
cpus: 2
golden: false

events:
  A: {event: instructions}

steps:
  - reset: A
    during:
      - at: anywhere
        do: [{read: A, cpu: 1}]
