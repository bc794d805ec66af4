about: A box's events move to another CPU when theirs goes offline.
cpu: sapphirerapids
cpus: 3

events:
  C: {event: "uncore_cha_0/event=0x1/"}
  M: {event: unc_m_cas_count.rd}
  P: {event: "uncore_m2m_1/event=0x1/"}

steps:
  - count: {C: 10, M: 20, P: 30}
  - offline: 0
  - offline: 1
  - {count: {C: 10, M: 20, P: 30}, cpu: 2}
  - expect: {C.truth: 20, M.truth: 40, P.truth: 60}

cases:
  - {cpu: skylake-x}
