about: Timers inside a call rotate an event out while its PMI is on the way, and then back in.
cpu: alderlake
hardware: {pmi-skid: 300}
golden: false

events:
  idle: {event: dummy}
  member: {event: "cpu_core/slots/", group: idle}
  exclusive: {event: "cpu_core/slots/e", freq: 1000}

steps:
  - tick: 1
  - close: member
    during:
      - at: {in: list_del_event, before: entry}
        do: [{tick: 4}]
