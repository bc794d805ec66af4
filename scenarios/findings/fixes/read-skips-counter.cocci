// After its drain, a read updates an event that no drain does: one that is stopped, or has no
// auto-reload.
@@
identifier event;
@@
+ static void intel_pmu_drain_and_update(struct perf_event *event)
+ {
+   struct hw_perf_event *hwc = &event->hw;
+   bool running = !(hwc->state & PERF_HES_STOPPED);
+
+   intel_pmu_drain_pebs_buffer();
+
+   /* An NMI may be inside a drain, with older records still to count. */
+   if (in_nmi() || (hwc->state & PERF_HES_UPTODATE))
+     return;
+   if (running && (hwc->flags & PERF_X86_EVENT_AUTO_RELOAD))
+     return;
+   static_call(x86_pmu_update)(event);
+ }
+
  intel_pmu_read_event(struct perf_event *event)
  {
  <...
- intel_pmu_drain_pebs_buffer();
+ intel_pmu_drain_and_update(event);
  ...>
  }
