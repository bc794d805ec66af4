# Stock Linux 7.3.8 fails `exact`: A ends a period short. Stopping an event drains only large PEBS,
# so the reload that the waiting record stands for is never added.
# It rests on one hardware assumption: that a PMI can be late.
about: An auto-reload event is disabled between its record and that record's PMI.
cpu: skylake-x

events:
  A: {event: "r81d0:upp", period: 1000, sample: [ip, read]}

steps:
  - pmi: hold
  - assist: A
  - disable: A

fails: exact
