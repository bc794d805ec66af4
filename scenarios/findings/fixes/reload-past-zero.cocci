// When a record has reloaded a counter that was last read past its overflow, measures from the
// overflow, so that what was counted beyond it is not taken back.
@@
identifier count;
expression old;
@@
intel_pmu_save_and_restart_reload(..., int count)
{
...
+ if (count && old > 0)
+   old = 0;
  local64_add(new - old + ..., ...);
...
}

@@
identifier event;
statement S, T;
@@
__intel_pmu_pebs_last_event(struct perf_event *event, ...)
{
...
+ /* The record has set the counter back to 0, if it was read past that. */
+ if (!(hwc->flags & PERF_X86_EVENT_AUTO_RELOAD) && !is_pebs_counter_event_group(event)) {
+   if (!(local64_read(&hwc->prev_count) & BIT_ULL(x86_pmu.cntval_bits - 1)))
+     local64_set(&hwc->prev_count, 0);
+ }
  if (iregs == &dummy_iregs) S else T
...
}
