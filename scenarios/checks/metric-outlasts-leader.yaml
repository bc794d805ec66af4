about: A metric counts on until its leader's close comes to it.
cpu: lunarlake
golden: false

events:
  A: {event: "cpu_core/slots/"}
  E: {event: "cpu_core/topdown-be-bound/u", group: A}

steps:
  - close: A
