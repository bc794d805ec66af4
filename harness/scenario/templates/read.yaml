about: A counter overflows at every possible point inside read().
cpu: skylake-x

# Names of your choice, with events in perf's syntax. A period makes one sample.
events:
  A: {event: "branches:u", period: 1000}

# Every count and sample is checked against what really happened, with or without `expect`.
steps:
  - count: {A: 600}        # 600 branches retire
  - read: A
  - read: A
    during:                # inside the driver code of this step
      - at: anywhere       # or one place: {in: x86_perf_event_update, before: rdpmc}
        do: [{overflow: A}]
  - expect: {A.truth: 1000..}
