# The fault began before A existed, but the driver has yet to look for its events.
about: Another CPU opens a software event while a page fault is being reported.
cpu: skylake-x
cpus: 2
golden: false

events:
  A: {event: "major-faults:u", start: closed}
  B: "major-faults:u"

steps:
  - count: {B: 1}
    during:
      - at: {in: ___perf_sw_event, before: entry}
        do: [{open: A, cpu: 1}]
  - read: A
  - expect: {A.read: 0..1}
