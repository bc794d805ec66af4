about: Under :S, a member that names a period keeps it, and its samples read the group.
cpu: sapphirerapids
events: "{slots,branches/period=1000,name=B/,topdown-retiring}:S"

steps:
  - count: {B: 2500}
  - expect: {B.samples: 2}

cases:
  - {events: "{cycles/period=1e9/,branches/period=1000,name=B/}:Su"}
  # perf adds slots, or moves it to the front.
  - {events: "mine{topdown-retiring,branches/period=1000,name=B/}:S"}
  - {events: "{branches/period=1000,name=B/,topdown-be-bound,slots}:SD"}
