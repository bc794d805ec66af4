about: The NMI of a sample comes at every point of the call that stops its event.
cpu: zen4

events:
  I: {event: "ibs_op//", period: 20000}

steps:
  - count: {I: 5000}
  - disable: I
    during:
      - at: anywhere
        do: [{overflow: I}]
  - enable: I
  - count: {I: 50000}

cases:
  - {hardware: {pmi-skid: 40}}
