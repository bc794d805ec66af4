about: Another CPU takes a task while the CPU that was to run it leaves its guest.
cpu: skylake-x
cpus: 2
tasks: [main, third, child]
golden: false

events:
  B: {event: "r81d0:uH", period: 100, task: main, cpu: 0, attr: {inherit: 1}}

steps:
  - fork: child
  - vm: mediated
  - switch: child
    during:
      - at: {in: __intel_pmu_disable_all, before: "wrmsr GLOBAL_CTRL"}
        do: [{switch: child, cpu: 1}]
  - {switch: third, cpu: 1}
