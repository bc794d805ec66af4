about: A topdown metric stops for good when its slots leader is closed.
cpu: icelake-x

events:
  slots: {event: "cpu/slots/u"}
  metric: {event: "cpu/topdown-bad-spec/u", group: slots}

steps:
  - close: slots
  - count: {metric: 1000}
  - expect: {metric.truth: 0}

cases:
  # Enabling it changes nothing.
  - steps: [{close: slots}, {disable: metric}, {enable: metric}, {count: {metric: 1000}}]
