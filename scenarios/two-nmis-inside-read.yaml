# nmi-inside-read with a second injection, which also reaches into the first one's NMI handler.
# A masked PMI is held here; if it is dropped, see findings/late-ack-loses-pmi.yaml.
about: A counter overflows twice, at every possible pair of points inside read().
cpu: skylake-x
hardware: {masked-pmi: held}

events:
  A: {event: "branches:u", period: 1000}

steps:
  - count: {A: 600}
  - read: A
  - read: A
    during:
      - at: anywhere
        do: [{overflow: A}]
      - at: anywhere
        do: [{overflow: A}]
  - count: {A: 10}
  - read: A

golden: false
