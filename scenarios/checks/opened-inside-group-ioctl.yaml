# The ioctl has yet to take the context's mutex, so it reaches a member that did not exist when it
# began.
about: Another CPU adds a member to a group while an ioctl for the whole group is under way.
cpu: skylake-x
cpus: 2
golden: false

events:
  A: cpu-clock
  B: {event: cpu-clock, group: A, start: closed}

steps:
  - ioctl: {A: RESET, arg: group}
    during: &open_member
      - at: {in: perf_event_ctx_lock_nested, before: entry}
        do: [{open: B, cpu: 1}]

cases:
  - events:
      A: "branches:u"
      B: {event: "instructions:u", group: A, start: closed}
    steps:
      - {ioctl: {A: DISABLE, arg: group}, during: *open_member}
      - enable: A
      - count: {B: 10}
