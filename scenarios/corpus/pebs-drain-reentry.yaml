# Each record gives one sample. With the bug, B's threshold PMI drains the buffer in the middle of
# the drain that stops A, which then goes through the same records again.
about: A timer throttles a group with a large-PEBS event while the PMU is running (a56c03a397e2).
golden: false
cpu: skylake-x
sysctl: {perf_event_max_sample_rate: 1000}

events:
  A: {event: "r81d0:upp", period: 100}
  T: {event: cpu-clock, period: 100us, group: A}
  B: {event: "r82d0:upp", period: 100}

steps:
  - assist: A
  - fill-pebs: {with: B, room: 1}
  # B reaches the threshold after the timer, so a kernel that throttles no groups drains too.
  - run: {cycles: 200us, rates: {B: 1/5000}}
    during:
      - at: {in: intel_pmu_drain_pebs_nhm, before: "text ds->pebs_index = "}
        # Enough for one record. The fix has the PMU stopped here, so that none of it counts.
        do: [{count: {B: 101}}]

cases:
  - {patch: [../undo/pebs-drain-reentry.cocci], fails: no-phantom}
