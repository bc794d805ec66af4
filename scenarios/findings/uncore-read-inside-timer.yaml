# Stock Linux 7.3.11 fails `exact`: the timer has taken the counter's value as the baseline, but has
# not yet added it to the count. The read, on another CPU of the package, finds nothing to add.
# It rests on no hardware assumption.
about: Another CPU of the package reads an uncore event while its timer updates it.
cpu: alderlake
cpus: 2
golden: false

events:
  A: {event: "uncore_imc_0/event=0x11/"}

steps:
  - count: {A: 1000}
  - run: {cycles: 61s}
    during:
      - at: {in: uncore_perf_event_update, before: "call local_add"}
        do: [{read: A, cpu: 1}]

fails: exact
seen-on: 7.3.11
