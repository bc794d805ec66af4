about: The work ends between the overflow and the last branch that BRS waits for.
cpu: zen3
golden: false

events:
  A: {event: "rc4/period=1000,branch_type=any/u"}

steps:
  - count: {A: 990}
