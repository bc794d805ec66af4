# `bandwidth` moves 135 MiB under two RMIDs, and its five reads should give 100, 120, 130, 135 and
# 135 MiB. `delta-loop` does. Each case expects the wrong values of another strategy.
about: One history of RMID recycling tells five strategies apart.
cpu: skylake-x
cpus: 2
driver: cqm
# 32 units are a MiB, and every counter starts 1000 units before its wrap.
hardware: {mbm-bytes-per-unit: 32768, mbm-width: 24, mbm-start: 16776216}
tasks: [main, neighbour]

events:
  bandwidth: {event: "intel_cqm/total_bytes/", task: main}
  other: {event: "intel_cqm/total_bytes/", task: neighbour}

steps:
  # 1. The neighbour takes RMID 2 to 500. Then RMID 1 wraps, to 2200.
  - &one
    repeat:
      times: 1
      steps:
        - switch: neighbour
        - count: {other: 48000KiB}
        - switch: main
        - count: {bandwidth: 100MiB}
        - read: bandwidth
  - expect: {bandwidth.read: 100MiB}
  # 2. RMID 1 goes to the neighbour.
  - &two
    repeat:
      times: 1
      steps:
        - count: {bandwidth: 20MiB}
        - recycle-rmid: {from: bandwidth, to: other}
        - read: bandwidth
  - expect: {bandwidth.read: 120MiB}
  # 3. The neighbour uses RMID 1, and `bandwidth` gets RMID 2.
  - &three
    repeat:
      times: 1
      steps:
        - switch: neighbour
        - count: {other: 50MiB}
        - switch: main
        - recycle-rmid: bandwidth
        - count: {bandwidth: 10MiB}
        - read: bandwidth
  - expect: {bandwidth.read: 130MiB}
  # 4. CPU 1 reads after the last sample of RMID 2, and before that RMID is marked as gone.
  - &four
    repeat:
      times: 1
      steps:
        - count: {bandwidth: 5MiB}
        - recycle-rmid: {from: bandwidth, to: other}
          during:
            - at: {in: lose_rmid, before: call mark_rmid}
              do: [{read: bandwidth, cpu: 1}]
  - expect: {bandwidth.read: 135MiB}
  # 5. The exchange is over.
  - &five {read: bandwidth}
  - expect: {bandwidth.read: 135MiB}

cases:
  - options: {strategy: overwrite}
    fails: monotonic
    steps: [*one, expect: {bandwidth.read: 100MiB},
            *two, expect: {bandwidth.read: 120MiB},
            *three, expect: {bandwidth.read: 10MiB},
            *four, expect: {bandwidth.read: 15MiB},
            *five, expect: {bandwidth.read: 15MiB}]
  - options: {strategy: rc-count}
    fails: monotonic
    steps: [*one, expect: {bandwidth.read: 100MiB},
            *two, expect: {bandwidth.read: 120MiB},
            *three, expect: {bandwidth.read: 130MiB},
            *four, expect: {bandwidth.read: 150MiB},
            *five, expect: {bandwidth.read: 135MiB}]
  - options: {strategy: delta-no-last-read}
    fails: exact
    steps: [*one, expect: {bandwidth.read: 100MiB},
            *two, expect: {bandwidth.read: 100MiB},
            *three, expect: {bandwidth.read: 110MiB},
            *four, expect: {bandwidth.read: 115MiB},
            *five, expect: {bandwidth.read: 115MiB}]
  - options: {strategy: delta-no-reseed}
    fails: exact
    steps: [*one, expect: {bandwidth.read: 100MiB},
            *two, expect: {bandwidth.read: 100MiB},
            *three, expect: {bandwidth.read: 536929152KiB},
            *four, expect: {bandwidth.read: 536934272KiB},
            *five, expect: {bandwidth.read: 536934272KiB}]
