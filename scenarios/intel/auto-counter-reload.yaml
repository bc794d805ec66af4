# Passes. Every 1000 instructions the hardware reloads both counters, with no interrupt. So `misses`
# overflows only in a stretch of 1000 instructions that has 100 of them.
about: Auto counter reload samples one event only while it is frequent beside another.
cpu: lunarlake
cpus: [atom]
needs: [auto-counter-reload]

events:
  misses: {event: "cpu_atom/event=0xc5,acr_mask=0x2/u", period: 100}
  instructions: {event: "cpu_atom/event=0xc0,acr_mask=0x3/u", period: 1000, group: misses}

steps:
  - run: {cycles: 10_000, rates: {instructions: 1, misses: 0.05}}
  - expect: {nmis: 0}
  - run: {cycles: 900, rates: {instructions: 1, misses: 0.125}}
  - expect: {nmis: 1, misses.samples: 1}
