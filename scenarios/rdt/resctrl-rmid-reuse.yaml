# This part has one RMID to give. `first` moves 100 MiB under it and fills 4 MiB of the cache. The
# RMID then stays in limbo until those lines have drained, and `second`, which gets it next, starts
# from zero and reads its own 10 MiB.
about: A reused RMID starts from zero.
cpu: {base: zen4, cpuid: {0xf.0: [0, 1, 0, 0x2], 0xf.1: [20, 64, 1, 0x7]}}
driver: resctrl
hardware: {occupancy-drain: 3MiB}
tasks: [main, successor]
golden: false

events:
  first: {event: "resctrl/mbm_total_bytes/", task: main}
  cache: {event: "resctrl/llc_occupancy/", task: main}
  second: {event: "resctrl/mbm_total_bytes/", task: successor, start: closed}
  second_cache: {event: "resctrl/llc_occupancy/", task: successor, start: closed}

steps:
  - set: {sysfs.fs/resctrl/info/L3_MON/max_threshold_occupancy: 65536}
  - count: {first: 100MiB, cache: 4MiB}
  - read: first
  - read: cache
  - expect: {first.read: 100MiB, cache.read: 4MiB, msr.PQR_ASSOC: 1}
  - {open: second, returns: ENOSPC}
  - close: first
  - close: cache
  # The limbo worker finds 1 MiB left after one second, and nothing after two.
  - tick: 1100
  - {open: second, returns: EBUSY}
  - tick: 1000
  - open: second
  - open: second_cache
  - switch: successor
  - read: second
  - read: second_cache
  - expect: {second.read: 0, second_cache.read: 0, msr.PQR_ASSOC: 1}
  - count: {second: 10MiB}
  - read: second
  - expect: {second.read: 10MiB}
