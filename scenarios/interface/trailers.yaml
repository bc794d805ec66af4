about: With sample_id_all, each kind of record ends in the fields that say whose it is.
cpu: skylake-x
tasks: [main, child]
sysctl: {perf_event_max_sample_rate: 3000}
golden: false

events:
  A:
    event: "branches:u"
    period: 1000
    task: main
    cpu: 0
    sample: &ids [identifier, ip, tid, time, id, stream_id, cpu]
    attr: {sample_id_all: 1, inherit: 1, inherit_stat: 1, task: 1, comm: 1, mmap: 1, context_switch: 1}

steps:
  - count: {A: 5000}
  - tick: 1
  - ioctl: {A: PAUSE_OUTPUT, arg: 1}
  - count: {A: 1000}
  - ioctl: {A: PAUSE_OUTPUT, arg: 0}
  - fork: child
  - exec: child
  - exit: child

cases:
  - events:
      A: {event: "intel_bts//u", task: main, sample: *ids, attr: {sample_id_all: 1}}
    steps: [{count: {A: 10}}, {disable: A}]
  # Two PEBS events share a record, which neither can be given.
  - cpu: haswell
    with-fixes: true  # the stock kernel loses the period too
    events:
      A: {event: "r81d0:upp", period: 1000, sample: *ids, attr: {sample_id_all: 1}}
      B: {event: "r81d0:upp", period: 1000, sample: *ids, attr: {sample_id_all: 1}}
    steps: [{count: {A: 1500}}, {expect: {A.lost: 1..}}]
