# Stock Linux 7.3.8 fails `monotonic`. The drain counts what the counter ran past its overflow, and
# takes that back when the late record reloads it. It rests on two hardware assumptions: that a PMI
# can be late enough for the buffer to fill, and that the counter then runs on with PEBS armed.
about: An auto-reload event's count falls after its PEBS buffer was full.
cpu: skylake-x
golden: false

events:
  A: {event: "r81d0:upp", period: 100}

steps:
  - pmi: hold
  - count: {A: 50000}
  - pmi: deliver
  - count: {A: 1}

fails: monotonic
