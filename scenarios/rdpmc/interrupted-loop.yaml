# Passes. An overflow rewrites the page, and the loop sees the lock change and goes round again.
about: An overflow at every point of the user-space RDPMC loop.
cpu: skylake-x

events:
  A: {event: "branches:u", period: 1000}

steps:
  - count: {A: 600}
  - rdpmc: A
    during:
      - at: anywhere
        do: [{overflow: A}]
  - expect: {A.read: 600..1000, A.samples: 1}
