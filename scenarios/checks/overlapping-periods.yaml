about: Of two period ioctls that overlap, either may have the last word.
cpu: zen4
cpus: 2
golden: false

events:
  A: {event: "branches:u", period: 1000}

steps:
  - period: {A: 200}
    during: [{at: anywhere, do: [{period: {A: 400}, cpu: 1}]}]
  - count: {A: 1000}
