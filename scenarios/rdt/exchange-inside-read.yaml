# The read should give 100 MiB. `delta-loop` has looked up the old RMID by then, and takes the new
# RMID's baseline from the old one's counter, so it adds the 100 MiB a second time.
about: An RMID exchange inside a read pairs the old RMID with the new baseline.
cpu: skylake-x
cpus: 2
driver: cqm
options: {strategy: delta-loop}
hardware: {mbm-bytes-per-unit: 32768}
fails: exact

events:
  bandwidth: {event: "intel_cqm/total_bytes/", task: main}

steps:
  - count: {bandwidth: 100MiB}
  - read: bandwidth
    cpu: 1
    during:
      - at: {in: add_delta, before: entry}
        do: [{recycle-rmid: bandwidth, cpu: 0}]
  - expect: {bandwidth.read: 200MiB}

cases:
  # The other way round: the exchange has swapped the baseline, and has yet to add the difference.
  - steps:
      - count: {bandwidth: 100MiB}
      - recycle-rmid: bandwidth
        during:
          - at: {in: add_delta, before: text __atomic_fetch_add}
            do: [{read: bandwidth, cpu: 1}]
      - expect: {bandwidth.read: 0, bandwidth: 100MiB}
    fails: exact
