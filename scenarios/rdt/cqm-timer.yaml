# A counter wraps at 1 GiB, and 3e9 bytes pass between two reads. The timer looks once a second, so
# every strategy that keeps its baseline reads 3e9. With no timer, two wraps are lost.
about: cqm's timer carries a count across wraps.
cpu: skylake-x
driver: cqm
hardware: {mbm-bytes-per-unit: 64, mbm-width: 24, frequency: 1e9}
golden: false

events:
  total: {event: "intel_cqm/total_bytes/", task: main}
  local: {event: "intel_cqm/local_bytes/", task: main}

steps:
  - run: {cycles: 3e9, rates: {total: 0.75, local: 0.25}}
  - read: total
  - read: local
  - expect: {total.read: 3e9, local.read: 0.75e9}

cases:
  - options: {strategy: overwrite}
  - options: {strategy: rc-count}
  - steps: [count: {total: 3e9}, read: total]
    fails: exact
