# The task cannot leave CPU 0 before its system call ends. By then CPU 1 is in a call of its own,
# which the arriving task must not cut in on.
about: A task that migrates waits for both CPUs.
cpu: zen2
cpus: 3
patch: ../undo/amd-uncore-two-owners.cocci  # for a hotplug that holds a lock at its end
tasks: [other]

events:
  B: {event: "page-faults:u"}

steps:
  - offline: 2
    during:
      - at: {in: amd_uncore_cpu_down_prepare, before: entry}
        do: [{switch: other, cpu: 1}]
      - at: {in: __perf_pmu_remove, before: entry}
        do: [{reset: B, cpu: 1}]

golden: false
