# Passes on the stock kernel. Each case with a patch meets one of the planted faults.
about: A read tells of lost records, a new cgroup and a trace have their records, and nothing stays taken.
cpu: skylake-x
cgroups: [seventh]
golden: false

events:
  A: {event: page-faults, period: 1, attr: {read_format: 16}}

steps:
  - ioctl: {A: PAUSE_OUTPUT, arg: 1}
  - count: {A: 3}
  - read: A

cases:
  - {patch: &faults planted-faults.cocci, fails: [record-format]}
  # The losses of a group's members and of their copies.
  - tasks: [main, child]
    events:
      A: {event: dummy, task: main, cpu: 0, attr: {inherit: 1, read_format: 28}}
      B: {event: page-faults, period: 1, group: A, attr: {inherit: 1}}
    steps: [{fork: child}, {ioctl: {B: PAUSE_OUTPUT, arg: 1}}, {switch: child}, {count: {B: 3}}, {read: A}]
  - &cgroup
    events: {A: {event: dummy, period: 1, attr: {cgroup: 1, sample_id_all: 1}}}
    steps: [{mkdir: seventh}]
  - {<<: *cgroup, patch: *faults, fails: [side-band]}
  - {<<: *cgroup, steps: [{mkdir: seventh, during: [{at: anywhere, do: [{fail: allocation}]}]}]}
  - patch: *faults
    events: {T: "intel_bts//u"}
    steps: [{count: {T: 10}}, {disable: T}]
    fails: record-format
  - {patch: *faults, steps: [{fcntl: A}, {count: {A: 1}}], fails: [signals]}
  - {patch: *faults, events: {A: "cycles:u"}, steps: [{read: A}], fails: [no-leak]}
  - patch: *faults
    events: {A: {event: page-faults, period: 1, start: disabled}}
    steps: [{ioctl: {A: REFRESH, arg: 1}}, {count: {A: 1}}]
    fails: [no-leak]
  - {patch: *faults, steps: [{prctl: disable}], fails: [no-crash]}
  - {patch: *faults, steps: [{prctl: enable}], fails: [no-warn]}
  # A read gets no more room than it needs.
  - {patch: *faults, events: {A: {event: page-faults, attr: {read_format: 4}}}, steps: [{read: A}], fails: [expect]}
