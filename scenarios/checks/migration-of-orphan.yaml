# An orphan of a hardware leader is still scheduled as a hardware group. Here it waits behind one
# that does not fit, and misses the migration.
about: A software event is multiplexed after its hardware leader has been closed.
cpu: sapphirerapids
cpus: 2
tasks: [other]
golden: false

events:
  A: {event: "cpu/slots/u", task: other}
  migrations: {event: cpu-migrations, group: A}
  B: {event: "cpu/slots/u", task: other}
  C: {event: "cpu/slots/u", task: other}

steps:
  - close: A
  - {switch: other, cpu: 1}
