# Fails `sample-fields`: a sample of A gives B's value as 100, but it was 200
# It needs hardware on which:
# - A can count inside driver code, in spite of :u
# - pmi-skid is 0, the default, and not 10 or 1000
cpu: zen3

events:
  A: {event: "instructions:u", period: 100, sample: [read]}
  B: {event: "instructions:u", period: 100, group: A}

steps:
  - overflow: B
    during:
      - at: {in: x86_perf_event_set_period, before: "wrmsr PERF_CTR1"}
        do: [{overflow: A}]

fails: sample-fields
golden: false
