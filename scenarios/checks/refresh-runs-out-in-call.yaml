about: A REFRESH runs out inside a call that has frozen the context's time, so the event's time stops there.
cpu: zen5
golden: false

events:
  A: {event: "instructions:u", start: closed}
  B: {event: cache-misses, period: 1000}

steps:
  - ioctl: {B: REFRESH, arg: 1}
  - open: A
    during:
      - at: anywhere
        do: [{overflow: B}]
  - read: B
