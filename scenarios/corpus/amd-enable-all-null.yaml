# The loop that enables the counters survives NMIs at any point. With the bug, A's NMI starts B,
# B's NMI throttles B and empties its slot, and the loop goes on to use that slot.
about: NMIs throttle an event that the driver is about to enable (baa014b9543c, 866cf36bfee4).
golden: false
cpu: zen2
sysctl: {perf_event_max_sample_rate: 1000}

events:
  A: {event: branches, period: 1000}
  B: {event: branch-misses, period: 1000}
  C: {event: "instructions:u", start: disabled}

steps:
  - enable: C
    during:
      - at: anywhere
        do: [{overflow: A}, {overflow: B}]

cases:
  - {patch: [../undo/pebs-group-throttle-null.cocci, ../undo/amd-handler-enables-all.cocci, ../undo/amd-enable-all-null.cocci], fails: no-crash}
  # In a group, A's NMI alone throttles B, whatever the handler enables (866cf36bfee4).
  - events:
      A: {event: branches, period: 1000}
      B: {event: branch-misses, period: 1000, group: A}
      C: {event: "instructions:u", start: disabled}
    patch: [../undo/pebs-group-throttle-null.cocci, ../undo/amd-enable-all-null.cocci]
    fails: no-crash
