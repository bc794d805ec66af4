# The sample gives the metric as an 8-bit share of the slots, so it need not equal any one truth.
# The two writes keep the slots from being added again, as they are in snapshot-slots-twice.
about: A metric's value in a sample with counter snapshots is checked only as a count.
cpu: lunarlake
needs: [pebs-counter-snapshots]
golden: false

events:
  slots: {event: "cpu/slots/u"}
  metric: {event: "cpu/topdown-bad-spec/u", group: slots}
  B: {event: "r81d0:up", period: 100, sample: [read], group: slots}

steps:
  - count: {metric: 1000}
  - assist: B
  - read: B
  - wrmsr: {FIXED_CTR3: 0}
  - wrmsr: {PERF_METRICS: 0}
  - expect: {B.samples: 1}
