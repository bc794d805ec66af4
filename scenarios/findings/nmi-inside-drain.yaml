# Stock Linux 7.3.8 fails `monotonic`. read() has taken the record out of the buffer when its PMI
# arrives. The handler finds the buffer empty, and updates A from its reloaded counter before the
# period has been added. It rests on one hardware assumption: that a PMI can be late.
about: A record's PMI arrives while read() drains that record.
cpu: sapphirerapids
golden: false

events:
  A: {event: "r81d0:up", period: 1000, sample: [read]}

steps:
  - count: {A: 900}
  - read: A
  - pmi: hold
  - assist: A
  - read: A
    during:
      - at: {in: setup_pebs_adaptive_sample_data, before: entry}
        do: [{pmi: deliver}]

fails: monotonic
