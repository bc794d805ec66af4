# Passes on the stock kernel. Each case runs one of four seeded faults.
about: A read, an open for a task, a poll and throttling keep the kernel's rules.
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 2000}
golden: false

events:
  A: {event: "branches:u", period: 1000}
  B: {event: "branches:u", task: main, start: closed}

steps: [{read: A}, {open: B}, {poll: A}, {count: {A: 3000}}, {tick: 1}]

cases:
  - patch: &faults
      - ../seeded/per-cpu-data-while-preemptible.cocci
      - ../seeded/task-found-outside-rcu.cocci
      - ../seeded/poll-joins-no-queue.cocci
      - ../seeded/throttling-untold.cocci
    steps: [{read: A}]
    fails: [no-warn]
  - {patch: *faults, steps: [{open: B}], fails: [no-warn]}
  - {patch: *faults, steps: [{poll: A}], fails: [no-warn]}
  - {patch: *faults, steps: [{count: {A: 3000}}], fails: [side-band]}
  - {patch: *faults, steps: [{count: {A: 1000}}]}
