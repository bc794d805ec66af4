# Passes on the stock kernel, and fails with faults planted in it.
about: One overflow gives one sample, and read() gives the true times.
cpu: skylake-x

events:
  A: {event: "branches:u", period: 1001}

steps:
  - overflow: A
  - read: A

cases:
  - {patch: [planted-faults.cocci], fails: no-phantom}
  - {patch: [planted-faults.cocci], fails: time-exact}
