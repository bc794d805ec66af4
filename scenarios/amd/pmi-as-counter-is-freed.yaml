about: A late PMI arrives after its counter is freed, and before its overflow is cleared.
cpu: zen5
hardware: {pmi-skid: 1}
with-fixes: true
golden: false

events:
  A: {event: "mem:1/1:w:u", period: 1}
  B: {event: "ref-cycles:u", period: 2, group: A}

steps:
  - ioctl: {A: REFRESH, arg: 1}
  - overflow: B
  - pmi: hold
  - count: {A: 1}
    during:
      - at: {in: amd_pmu_ack_global_status, before: "wrmsr GLOBAL_STATUS_CLR"}
        do: [{pmi: deliver}]
