# The PMI arrives once the event is stopped, so it gives no sample. That the event runs again when
# the call returns does not make that a loss.
about: Another CPU enables an event before the call that disabled it has returned.
cpu: skylake-x
cpus: 2
hardware: {pmi-skid: 250}
golden: false

events:
  A: {event: "branches:u", period: 100}

steps:
  - overflow: A
  - disable: A
    during:
      - at: {in: put_ctx, before: entry}
        do: [{enable: A, cpu: 1}]
