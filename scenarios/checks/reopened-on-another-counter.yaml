about: What is written to the counter that an event had before it was closed is not its business.
cpu: zen2
golden: false

events:
  A: {event: "amd_df/event=0x1/"}
  B: {event: "amd_df/event=0x1/"}

steps:
  - close: B
  - count: {A: 1}
  - close: A
  - open: B
  - open: A
  - count: {A: 1}
  - read: B
  - expect: {B.read: 1, B.truth: 1}
