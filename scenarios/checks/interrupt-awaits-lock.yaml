about: An injected overflow's interrupt waits for a lock that the stopped CPU holds.
cpu: icelake-x
cpus: 2
golden: false

events:
  A: {event: cycles, period: 10000, cpu: 1}

steps:
  - ioctl: {A: REFRESH, arg: 1}
  - disable: A
    cpu: 0
    during:
      - at: {in: _perf_event_disable, after: call _raw_spin_lock_irq}
        do: [{overflow: A}]
  - expect: {A.samples: 1}
