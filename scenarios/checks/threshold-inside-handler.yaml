about: A handler drains the record that reached the threshold inside it, so the next PMI need not.
cpu: skylake-x
hardware: {pmi-skid: 200}
golden: false

events:
  A: {event: "r81d0:upp", period: 100, sample: [ip]}
  B: {event: "branches:u", period: 100}

steps:
  - fill-pebs: {with: A, room: 1}
  - overflow: B
  - run: {cycles: 300}
    during:
      - at: {in: __intel_pmu_disable_all, before: wrmsr GLOBAL_CTRL}
        do: [{assist: A}]
  - assist: A
  - overflow: B
  - assist: A
  - run: {cycles: 300}
