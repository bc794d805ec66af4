# The limits are those of perf_event_open(2), the sysctls' documentation and the vendors' manuals.
about: A value at its limit is taken, and the next one is refused.
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 5000}
golden: false

events:
  at: {event: "cycles:u", freq: 5000}
  past: {event: "cycles:u", freq: 5001, start: closed}

steps:
  - {open: past, returns: EINVAL}
  - period: {at: 5000}
  - {period: {at: 5001}, returns: EINVAL}
  - set: {sysfs.cpu/perf_event_mux_interval_ms: 2}
  - set: {sysfs.cpu/perf_event_mux_interval_ms: 1}
  - {set: {sysfs.cpu/perf_event_mux_interval_ms: 0}, returns: EINVAL}
  - set: {sysfs.cpu/rdpmc: 2}
  - expect: {sysfs.cpu/perf_event_mux_interval_ms: 1, sysfs.cpu/rdpmc: 2}

cases:
  - events:
      at: {event: "branches:u", period: 100, sample: [ip, callchain], attr: {sample_max_stack: 127}}
      past: {event: "branches:u", period: 100, sample: [ip, callchain], attr: {sample_max_stack: 128}, start: closed}
    steps:
      - {open: past, returns: EOVERFLOW}
      - {set: {sysctl.perf_event_max_stack: 64}, returns: EBUSY}
      - count: {at: 100}
  # One past the last generic event, cache, operation and result.
  - events:
      event: {event: "cycles:u", attr: {config: 10}, start: closed}
      cache: {event: "L1-dcache-loads:u", attr: {config: 7}, start: closed}
      operation: {event: "L1-dcache-loads:u", attr: {config: 0x300}, start: closed}
      result: {event: "L1-dcache-loads:u", attr: {config: 0x20000}, start: closed}
    steps:
      - {open: event, returns: EINVAL}
      - {open: cache, returns: EINVAL}
      - {open: operation, returns: EINVAL}
      - {open: result, returns: EINVAL}
  # A record's size has 16 bits, so the largest stack is cut to fit.
  - events:
      at: {event: "branches:u", period: 100, sample: [ip, stack_user], attr: {sample_stack_user: 65528}, pages: 32}
    steps: [{count: {at: 100}}, {expect: {at.samples: 1}}]
  # The precise distribution needs a period of 128.
  - cpu: sapphirerapids
    events:
      at: {event: "instructions:uppp", period: 128}
      past: {event: "instructions:uppp", period: 127, start: closed}
    steps:
      - {open: past, returns: EINVAL}
      - period: {at: 128}
      - {period: {at: 127}, returns: EINVAL}
      - expect: {sysfs.cpu/caps/max_precise: 3}
  - cpu: haswell
    events:
      at: {event: "cycles:uppp", period: 1000}
    steps: [{expect: {sysfs.cpu/caps/max_precise: 3}}]
  - cpu: zen5
    events:
      at: {event: "ibs_op//", period: 144, start: disabled}
      past: {event: "ibs_op//", period: 128, start: closed}
      fetch: {event: "ibs_fetch//", period: 16, start: disabled}
      quick: {event: "ibs_op/ldlat=128/", period: 10000, start: disabled}
      slow: {event: "ibs_op/ldlat=2048/", period: 10000, start: disabled}
      too_quick: {event: "ibs_op/ldlat=127/", period: 10000, start: closed}
      too_slow: {event: "ibs_op/ldlat=2049/", period: 10000, start: closed}
      precise: {event: "cycles:pp", period: 10000, start: disabled}
      too_precise: {event: "cycles:ppp", period: 10000, start: closed}
    steps:
      - {open: past, returns: EINVAL}
      - {open: too_quick, returns: EINVAL}
      - {open: too_slow, returns: EINVAL}
      - {open: too_precise, returns: EOPNOTSUPP}
  # BRS takes 16 branches after the overflow, which the period must leave room for.
  - cpu: zen3
    events:
      at: {event: "rc4/period=17,branch_type=any/", start: disabled}
      past: {event: "rc4/period=16,branch_type=any/", start: closed}
    steps: [{open: past, returns: EINVAL}]
