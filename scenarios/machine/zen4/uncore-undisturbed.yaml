# Passes. Whatever happens on the core counters, the L3 and data-fabric ones miss nothing.
about: Uncore counters are undisturbed by switches, multiplexing, throttling and closes.
cpu: zen4
cpus: 2
tasks: [shell, ls]
sysctl: {perf_event_max_sample_rate: 5000}

events:
  l3: "amd_l3/event=0x04,umask=0xff/"
  fabric: "amd_df/event=0x07,umask=0x38/"
  sampler: {event: "branches:u", period: 1000}
  process: {event: "branches:u", task: ls}
  E1: "r0160:u"
  E2: "r0260:u"
  E3: "r0360:u"
  E4: "r0460:u"
  E5: "r0560:u"
  passing: {event: "instructions:u", start: closed}

steps:
  - count: {l3: 10, fabric: 1}
  - switch: ls
  - count: {sampler: 20_000, l3: 10, fabric: 1}
  - expect: {sampler.throttled: 1}
  - tick: 2
  - {count: {l3: 10, fabric: 1}, cpu: 1}
  - switch: shell
  - repeat:
      times: 20
      steps: [{open: passing}, {count: {l3: 10, fabric: 1}}, {disable: passing}, {close: passing}]
  - read: l3
  - read: fabric
  - expect: {l3.read: 230, fabric.read: 23}
