about: An event is opened on one CPU while the exec that is to enable it begins on another.
cpu: zen3
cpus: 2
hardware: {pmi-skid: 50}
sysctl: {perf_event_max_sample_rate: 1000}
tasks: [main, other]
with-fixes: true
golden: false

events:
  B: {event: instructions, task: other}
  F: {event: instructions, freq: 1000, task: other, start: closed, attr: {enable_on_exec: 1}}

steps:
  - exec: other
    during:
      - at: {in: x86_perf_event_set_period, before: "wrmsr PERF_CTR0"}
        do: [{open: F, cpu: 1}]
  - overflow: B
