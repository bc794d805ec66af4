about: An IBS leader throttles its group while a clock in it gets a new period.
cpu: zen5
with-fixes: true
sysctl: {perf_event_max_sample_rate: 1000}
golden: false

events:
  A: {event: "ibs_fetch/swfilt=1/u", period: 100}
  B: {event: task-clock, period: 100000, group: A}

steps:
  - period: {B: 100}
    during:
      - at: {in: perf_swevent_start_hrtimer, before: "call atomic_long_read"}
        do: [{overflow: A}]
  - tick: 1
