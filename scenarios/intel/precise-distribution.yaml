about: With precise distribution the wrap itself triggers the record, on each core that has it.
cpu: lunarlake

events:
  A: {event: "branches:uppp", period: 1000}
  B: "branches:u"

steps:
  - assist: A
  - expect: {B.truth: 1000}

cases:
  - {cpus: [atom]}
  - {cpu: pantherlake}
  - {cpu: pantherlake, cpus: [atom]}
  - {cpu: alderlake}
  - {cpu: alderlake, cpus: [atom]}
  - {cpu: sapphirerapids}
  - {cpu: icelake-x, events: {A: {event: "instructions:uppp", period: 1000}, B: "instructions:u"}}
  - {cpu: skylake-x, events: {A: {event: "r01c0:uppp", period: 1000}, B: "instructions:u"}}
  - {cpu: haswell, events: {A: {event: "r01c0:upp", period: 1000}, B: "instructions:u"}}
  # Events that could use any counter make way for it.
  - cpu: pantherlake
    events:
      first: "branch-misses:u"
      second: "cache-misses:u"
      A: {event: "branches:uppp", period: 1000}
      B: "branches:u"
  # The lists give a P-core's counter 1 too.
  - events:
      first: {event: "branch-misses:uppp", period: 1000}
      A: {event: "branches:upp", period: 1000}
      B: "branches:u"
