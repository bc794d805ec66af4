about: One CPU takes or gives back what events share, while another needs it too.
cpu: skylake-x
cpus: 2
golden: false

# The counters.
events:
  A: {event: "branches:u", cpu: 0, start: closed}
  B: {event: "instructions:u", cpu: 1, start: closed}

steps:
  - open: A
    during: &other [{at: anywhere, do: [{open: B, cpu: 1}]}]
  - {count: {B: 10}, cpu: 1}

cases:
  - steps: &handed
      - open: A
      - {close: A, during: *other}
      - {count: {B: 10}, cpu: 1}
  # The buffers for call chains.
  - events: &chains
      A: {event: page-faults, period: 100, sample: [ip, callchain], cpu: 0, start: closed}
      B: {event: page-faults, period: 5, sample: [ip, callchain], cpu: 1, start: closed}
  - {events: *chains, steps: *handed}
  # A CPU's list of those that hear of tasks.
  - events: &listeners
      A: {event: page-faults, cpu: 1, attr: {comm: 1}, start: closed}
      B: {event: minor-faults, cpu: 1, attr: {comm: 1}, start: closed}
    steps: [{open: A, cpu: 0, during: *other}]
  - events: *listeners
    steps: [{open: A}, {close: A, cpu: 0, during: *other}]
  # The scheduler's hooks, which go a second after the last event of a task.
  - events:
      A: {event: page-faults, task: main, start: closed}
      B: {event: page-faults, task: main, start: closed}
    tasks: [main, other]
    steps:
      - open: A
      - close: A
      - tick: 999
      - {tick: 3, during: *other}
      - switch: other
      - count: {B: 3}
  # The right to the branch hardware, which BTS and the branch records cannot share.
  - events:
      A: {event: "intel_bts//u", cpu: 0, start: closed}
      B: {event: "cycles/period=1000,branch_type=any/u", cpu: 1, start: closed}
    steps:
      - open: A
        during: [{at: {in: x86_add_exclusive, before: call atomic_inc}, do: [{open: B, cpu: 1, returns: EBUSY}]}]
