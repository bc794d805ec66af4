# The stock driver is right at every point: A ends at 1010 with one sample. With a plain store for
# the compare-and-swap, an NMI between the load and the store is counted twice.
# The first read matters: without it, see findings/update-aba.yaml.
about: A counter overflows at every possible point inside read().
cpu: skylake-x

events:
  A: {event: "branches:u", period: 1000}

steps:
  - count: {A: 600}
  - read: A
  - read: A
    during:
      - at: anywhere
        do: [{overflow: A}]
  - count: {A: 10}
  - read: A

cases:
  - {patch: [undo/update-compare-and-swap.cocci], fails: exact}
