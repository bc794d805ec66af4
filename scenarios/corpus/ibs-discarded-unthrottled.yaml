# The event is throttled though it writes no sample. With the bug, its NMIs have no limit.
about: The latency filter of IBS discards every sample (01336b555978).
golden: false
cpu: zen5
sysctl: {perf_event_max_sample_rate: 10000}

events:
  # This is `ldlat`, a term that older kernels lack.
  L: {event: "ibs_op/config1=300/", period: 2000}

steps:
  - run: {cycles: 100000}

cases:
  - {patch: [../undo/ibs-discarded-unthrottled.cocci], fails: throttle}
