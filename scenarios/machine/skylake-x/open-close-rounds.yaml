# Passes. The selects keep their events but not bit 22, the enable. After every step, `no-stuck`
# would also catch any counter that still runs for no event.
about: Twenty rounds of open, enable, disable and close leave no enable bit behind.
cpu: skylake-x

events:
  A: {event: "branches:u", period: 100, start: closed}
  B: {event: "instructions:u", start: closed}

steps:
  - repeat:
      times: 20
      steps:
        - open: A
        - open: B
        - count: {A: 150, B: 10}
        - disable: A
        - enable: A
        - disable: A
        - disable: B
        - expect: {A: 150, A.samples: 1, B: 10}
        - close: A
        - close: B
        - expect: {msr.PERFEVTSEL0: 0x1100c4, msr.FIXED_CTR_CTRL: 0}
