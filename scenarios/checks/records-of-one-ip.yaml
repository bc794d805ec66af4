about: Of two records with one IP, the first is dropped with its PMI in flight, and the second is sampled.
cpu: skylake-x
hardware: {pmi-skid: 200}
golden: false

events:
  B: {event: "instructions:pp", period: 40, attr: {wakeup_events: 3}}
  A: {event: branches}
  C: {event: cpu-clock}

steps: []
