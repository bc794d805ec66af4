about: A count that is 0 already is reset, and its event overflows before the call returns.
cpu: zen4
golden: false

events:
  A: {event: "branches:u", period: 100}

steps:
  - reset: A
    during:
      - at: anywhere
        do: [{overflow: A}]
  - read: A
