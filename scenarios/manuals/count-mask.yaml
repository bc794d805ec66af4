# With a count mask, a counter adds 1 in each cycle that has at least so many occurrences, or with
# invert, fewer. With edge, it adds 1 only when that becomes true. Intel and AMD agree on this.
cpu: skylake-x
driver: none
events: {I: "instructions:u"}

steps:
  # Mask 2: plain, inverted, with edge, and with both.
  - wrmsr: {PERFEVTSEL0: 0x024300c0, PERFEVTSEL1: 0x02c300c0}
  - wrmsr: {PERFEVTSEL2: 0x024700c0, PERFEVTSEL3: 0x02c700c0}
  - repeat: &work
      times: 1
      steps:
        # 20 cycles reach the mask, and 37 fall short of it.
        - run: {cycles: 20, rates: {I: 3}}
        - run: {cycles: 30, rates: {I: 1}}
        - run: {cycles: 7, rates: {I: 0}}
        - rdpmc: 0
        - expect: {value: 20}
        - rdpmc: 1
        - expect: {value: 37}
        - rdpmc: 2
        - expect: {value: 1}
        - rdpmc: 3
        - expect: {value: 1}
        # Cycles with one occurrence and with two take turns.
        - run: {cycles: 100, rates: {I: 3/2}}
        - rdpmc: 0
        - expect: {value: 20+50}
        - rdpmc: 1
        - expect: {value: 37+50}
        - rdpmc: 2
        - expect: {value: 1+50}
        - rdpmc: 3
        - expect: {value: 1+49}

  # With a mask of 0, every occurrence counts and invert is ignored.
  - wrmsr: {PERFEVTSEL0: 0x4300c0, PERFEVTSEL1: 0xc300c0, PMC0: 0, PMC1: 0}
  - run: {cycles: 20, rates: {I: 3}}
  - expect: {msr.PMC0: 60, msr.PMC1: 60}

cases:
  - {cpu: haswell}
  - {cpu: sapphirerapids}
  - {cpu: lunarlake, cpus: [atom]}
  - &amd
    cpu: zen2
    steps:
      - wrmsr: {PERF_CTL0: 0x024300c0, PERF_CTL1: 0x02c300c0}
      - wrmsr: {PERF_CTL2: 0x024700c0, PERF_CTL3: 0x02c700c0}
      - repeat: *work
  - {<<: *amd, cpu: zen4}
