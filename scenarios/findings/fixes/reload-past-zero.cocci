// When a record has reloaded a counter that was last read past its overflow, measures from the
// overflow, so that what was counted beyond it is not taken back.
@@
identifier count;
@@
intel_pmu_save_and_restart_reload(..., int count)
{
...
+ if (count && old > 0)
+   old = 0;
  local64_add(...);
...
}

@@
typedef s64;
@@
  intel_pmu_save_and_restart_reload(...) { ... }
+
+ static void intel_pmu_pebs_rewind(struct perf_event *event)
+ {
+   /* The record may have set the counter back to 0 since it was last read. */
+   struct hw_perf_event *hwc = &event->hw;
+   s64 old = sign_extend64(local64_read(&hwc->prev_count), x86_pmu.cntval_bits - 1);
+
+   if ((hwc->flags & PERF_X86_EVENT_AUTO_RELOAD) || is_pebs_counter_event_group(event))
+     return;
+   if (old > 0 && rdpmc(hwc->event_base_rdpmc) < old)
+     local64_set(&hwc->prev_count, 0);
+ }

@@
identifier e;
@@
__intel_pmu_pebs_last_event(struct perf_event *e, ...)
{
...
  setup_sample(...);
+ intel_pmu_pebs_rewind(e);
...
}
