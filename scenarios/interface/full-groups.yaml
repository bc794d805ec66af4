about: A group may take every counter of its PMU, and no more.
cpu: skylake-x
golden: false

events:
  A: "uncore_cha_0/event=0x1/"
  B: {event: "uncore_cha_0/event=0x2/", group: A}
  C: {event: "uncore_cha_0/event=0x3/", group: A}
  D: {event: "uncore_cha_0/event=0x4/", group: A}
  past: {event: "uncore_cha_0/event=0x5/", group: A, start: closed}

steps:
  - {open: past, returns: EINVAL}
  - count: {A: 1, B: 2, C: 3, D: 4}
  - close: B
  - open: past
  - count: {A: 10, C: 30, D: 40, past: 50}
  - disable: A
  - expect: {A: 11, C: 33, D: 44, past: 50}

cases:
  # A memory controller has a fixed counter too.
  - events:
      A: "uncore_imc_0/event=0x1/"
      B: {event: "uncore_imc_0/event=0x2/", group: A}
      C: {event: "uncore_imc_0/event=0x3/", group: A}
      D: {event: "uncore_imc_0/event=0x4/", group: A}
      fixed: {event: "uncore_imc_0/event=0xff/", group: A}
      past: {event: "uncore_imc_0/event=0x5/", group: A, start: closed}
  - events:
      A: "r01d1:u"
      B: {event: "r01a3:u", group: A}
      C: {event: "r0108:u", group: A}
      D: {event: "r0149:u", group: A}
      past: {event: "r0185:u", group: A, start: closed}
  - cpu: zen2
    events:
      A: "amd_df/event=0x1/"
      B: {event: "amd_df/event=0x2/", group: A}
      C: {event: "amd_df/event=0x3/", group: A}
      D: {event: "amd_df/event=0x4/", group: A}
      past: {event: "amd_df/event=0x5/", group: A, start: closed}
  - cpu: zen4
    events:
      A: "amd_l3/event=0x1/"
      B: {event: "amd_l3/event=0x2/", group: A}
      C: {event: "amd_l3/event=0x3/", group: A}
      D: {event: "amd_l3/event=0x4/", group: A}
      E: {event: "amd_l3/event=0x6/", group: A}
      F: {event: "amd_l3/event=0x7/", group: A}
      past: {event: "amd_l3/event=0x5/", group: A, start: closed}
