# A counter wraps at 1 GiB, and 3e9 bytes pass between two reads. resctrl's worker looks once a
# second, so the read gives 3e9. In the last case, no tick comes until all the bytes have moved:
# the worker is late, and two wraps, 2 GiB, are lost.
about: A bandwidth counter that wraps between reads is exact only while the worker is on time.
cpu: icelake-x
driver: resctrl
hardware: {mbm-bytes-per-unit: 64, mbm-width: 24, frequency: 1e9}
golden: false

events:
  bandwidth: {event: "resctrl/mbm_total_bytes/", task: main}

steps:
  - run: {cycles: 3e9, rates: {bandwidth: 1}}
  - read: bandwidth
  - expect: {bandwidth.read: 3e9}

cases:
  # The parts' own widths, 32 and 44 bits, from 1000 units before the wrap.
  - hardware: {mbm-width: 32, mbm-start: 0xffff_fc18}
  - {cpu: zen2, hardware: {mbm-width: 44, mbm-start: 0xfff_ffff_fc18}}
  - steps:
      - count: {bandwidth: 3e9}
      - tick: 1
      - read: bandwidth
      - expect: {bandwidth.read: 852516352}
    fails: exact
