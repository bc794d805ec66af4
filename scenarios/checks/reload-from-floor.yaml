# The driver arms the counter with 2, and the hardware reloads it with 1. The difference shows in the
# counter, and those occurrences did happen.
about: Auto counter reload sets a counter forward, since its period is below the floor.
cpu: lunarlake
cpus: [atom]
needs: [auto-counter-reload]
golden: false

events:
  A: {event: "cpu_atom/event=0xc5,acr_mask=0x1/u", period: 1}

steps:
  - overflow: A
