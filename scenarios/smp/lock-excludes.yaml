# Passes. CPU 0 holds the context's mutex at the anchor, so the reset cannot begin its work: A still
# has its count inside the read, and has lost it by the end of the step.
about: A reset from another CPU waits for a read() that holds the lock.
cpu: skylake-x
cpus: 2

events:
  A: "branches:u"

steps:
  - count: {A: 100}
  - read: A
  - read: A
    during:
      - at: {in: x86_perf_event_update, before: rdpmc}
        do: [{reset: A, cpu: 1}, {expect: {A: 100}}]
  - expect: {A: 0}
