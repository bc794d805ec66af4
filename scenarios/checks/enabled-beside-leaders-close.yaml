# The member is enabled under a disabled leader, so it is not scheduled. It stays so as an orphan,
# although its enable has yet to return when the leader goes.
about: A disabled leader is closed while its member is being enabled.
cpu: skylake-x
cpus: 2
golden: false

events:
  A: {event: branch-misses, cpu: 1, start: disabled}
  B: {event: "branches:u", group: A, start: disabled}

steps:
  - enable: B
    during:
      - at: {in: put_ctx, before: entry}
        do: [{close: A, cpu: 0}]
  - count: {B: 1}
