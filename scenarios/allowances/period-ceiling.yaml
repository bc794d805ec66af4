about: Frequency mode picks a period that takes more than one overflow.
cpu: zen4
golden: false

events:
  A: {event: "cycles:u", freq: 1, sample: [period]}

steps:
  - count: {A: 5e14}
