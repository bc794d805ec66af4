// On an overflow of a topdown group's slots, counts them up to the wrap.
@@
identifier event;
declarer name DEFINE_PER_CPU;
@@
+ /* Whether the overflow in GLOBAL_STATUS is older than the slots' start. */
+ static DEFINE_PER_CPU(bool, slots_overflow_stale);
+
  icl_set_topdown_event_period(struct perf_event *event)
  {
  ...
+ if (is_slots_event(event)) {
+   u64 old = intel_pmu_get_status() & BIT_ULL(INTEL_PMC_IDX_FIXED_SLOTS);
+
+   this_cpu_write(slots_overflow_stale, !!old);
+ }
  perf_event_update_userpage(event);
  ...
  }

@@
@@
  icl_update_topdown_event(...) { ... }
+
+ static void intel_pmu_slots_wrapped(struct perf_event *event)
+ {
+   int last_metric = INTEL_PMC_IDX_METRIC_BASE + x86_pmu.num_topdown_events - 1;
+
+   if (!event || !is_topdown_count(event) || this_cpu_read(slots_overflow_stale))
+     return;
+   local64_add(x86_pmu.cntval_mask + 1 - event->hw.saved_slots, &event->count);
+   update_saved_topdown_regs(event, 0, 0, last_metric);
+ }

@@
statement S;
@@
  if (__test_and_clear_bit(GLOBAL_STATUS_TRACE_TOPAPMI_BIT, ...)) S
+
+ if (status & BIT_ULL(INTEL_PMC_IDX_FIXED_SLOTS))
+   intel_pmu_slots_wrapped(cpuc->events[INTEL_PMC_IDX_FIXED_SLOTS]);
