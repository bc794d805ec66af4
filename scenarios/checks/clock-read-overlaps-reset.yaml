about: A clock is reset after a read has taken its value, and before that read returns.
cpu: icelake-x
cpus: 2
golden: false

events:
  clock: cpu-clock

steps:
  - run: {cycles: 500}
  - read: clock
    during:
      - at: {in: put_ctx, before: entry}
        do: [{reset: clock, cpu: 1}]
