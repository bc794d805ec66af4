about: A page fault of a throttled event counts if the event is restarted meanwhile, even if it then throttles it again.
cpu: zen5
cpus: 2
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  D: {event: "major-faults:u", freq: 100}

steps:
  - period: {D: 1}
  - count: {D: 2}
    during:
      - at: {in: __perf_sw_event, before: entry, hit: 2}
        do: [{period: {D: 1}, cpu: 1}]
