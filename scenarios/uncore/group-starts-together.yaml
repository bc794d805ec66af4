# The other CPUs of a die go on working while one of them is in the driver.
about: A box stands still while its counters are started or stopped, so that a group's members agree.
cpu: skylake-x
golden: false

events:
  A: {event: "uncore_cha_0/event=0x1/", start: disabled, attr: {read_format: 8}}
  B: {event: "uncore_cha_0/event=0x1/", group: A}

steps:
  - enable: A
    during: [{at: {in: uncore_pmu_event_start, before: entry, hit: 2}, do: [{count: {A: 100}}]}]
  - count: {A: 5}
  - read: A
  - disable: A
    during: [{at: {in: uncore_pmu_event_stop, before: entry, hit: 2}, do: [{count: {B: 100}}]}]
  - expect: {A: 5, B: 5}

cases:
  - events: &imc
      A: {event: "uncore_imc_0/event=0x1/", start: disabled}
      B: {event: "uncore_imc_0/event=0x1/", group: A}
  - {cpu: sapphirerapids}
  - {cpu: sapphirerapids, events: *imc}
  - {cpu: alderlake, events: *imc}
  - cpu: sapphirerapids
    events:
      A: {event: "uncore_m2m_0/event=0x1/", start: disabled}
      B: {event: "uncore_m2m_0/event=0x1/", group: A}
