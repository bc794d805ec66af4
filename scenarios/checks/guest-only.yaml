about: No guest ever runs, so a guest-only counter stands still while its group's others count.
cpu: zen4

events:
  host: {event: "branches:uH"}
  guest: {event: "branches:uG", period: 100, group: host}
  both: {event: "branches:uGH", group: host}
  neither: {event: "branches:u", attr: {exclude_host: 1, exclude_guest: 1}}
  hypervisor: {event: "branches:h", period: 100}
  faults: "page-faults:GI"

steps:
  - count: {guest: 1000, faults: 3}
  - run: {cycles: 500, rates: {neither: 1}}
  - read: guest
  - read: host
  - read: both
  - read: neither
  - read: hypervisor
  - read: faults
  - expect: {guest.read: 0, guest.samples: 0, neither.read: 0, hypervisor.read: 0}
  - expect: {host.read: 1500, both.read: 1500, faults.read: 3}

cases:
  - {cpu: zen2}
  - {cpu: icelake-x}
  - {cpu: sapphirerapids}
  - {cpu: pantherlake}
  # A counter that has lost its guest-only bit counts the host.
  - events: {guest: "branches:uG"}
    steps: [{wrmsr: {PERF_CTL0: 0x4100c2}}, {count: {guest: 10}}]
    fails: exact
