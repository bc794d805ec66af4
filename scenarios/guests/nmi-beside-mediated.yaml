about: An NMI that is not the PMU's leaves a mediated guest's PMIs routed to it.
cpu: sapphirerapids
needs: mediated-pmu
golden: false

events:
  A: "branches:uH"

steps:
  - vm: mediated
  - vm: exit
    during:
      - at: {in: perf_put_guest_lvtpc, before: entry}
        do: [{nmi: other}, {expect: {apic.LVTPC: 0x10020..0x100ff}}]  # masked, and an ordinary vector
