about: Of a disable and an enable that overlap, either may be the later.
cpu: icelake-x
cpus: 2

events:
  A: {event: "branches:u"}

steps:
  - disable: A
    during:
      - at: {in: put_ctx, before: entry}
        do: [{enable: A, cpu: 1}]
  - count: {A: 5}
  - expect: {A.truth: 5}
