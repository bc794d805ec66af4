about: A page fault may or may not be counted while another CPU reads, disables or enables its event.
cpu: zen4
cpus: 2
golden: false

events:
  A: page-faults

steps:
  - count: {A: 1}
    during: [{at: anywhere, do: [{read: A, cpu: 1}]}]
  - expect: {A: 1, A.truth: 1}

cases:
  - steps:
      - count: {A: 1}
        during: [{at: anywhere, do: [{disable: A, cpu: 1}]}]
  - events:
      A: {event: page-faults, start: disabled}
      B: page-faults
    steps:
      - count: {B: 1}
        during: [{at: anywhere, do: [{enable: A, cpu: 1}]}]
