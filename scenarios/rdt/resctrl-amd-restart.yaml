# The L3 tracks one RMID, so a switch away makes it forget `bandwidth`'s. The counter then restarts
# from zero and is Unavailable once. The restart adds nothing: 100 MiB, then 110 MiB. Without the
# fix, it looks like a wrap and adds nearly 2^50 bytes.
about: AMD's restart of a bandwidth counter is not a wrap.
cpu: zen4
driver: resctrl
hardware: {mbm-tracked-rmids: 1}
tasks: [main, other]

events:
  bandwidth: {event: "resctrl/mbm_total_bytes/", task: main}

steps:
  - {read: bandwidth, returns: EINVAL}
  - count: {bandwidth: 100MiB}
  - read: bandwidth
  - expect: {bandwidth.read: 100MiB}
  - switch: other
  - switch: main
  - {read: bandwidth, returns: EINVAL}
  - read: bandwidth
  - expect: {bandwidth.read: 100MiB}
  - count: {bandwidth: 10MiB}
  - read: bandwidth
  - expect: {bandwidth.read: 110MiB}

cases:
  - {patch: [undo/unavailable-baseline.cocci], fails: exact}
