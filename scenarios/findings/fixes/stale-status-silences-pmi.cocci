// Clears the status bit of a PEBS event that gives up its counter.
@@
identifier event;
@@
+ static void intel_pmu_ack_stopped(struct perf_event *stopped)
+ {
+   if (!stopped->attr.precise_ip || !(stopped->hw.state & PERF_HES_STOPPED))
+     return;
+   if (intel_pmu_get_status() & BIT_ULL(stopped->hw.idx))
+     intel_pmu_ack_status(BIT_ULL(stopped->hw.idx));
+ }
+
  intel_pmu_update(struct perf_event *event)
  {
+ intel_pmu_ack_stopped(event);
  ...
  }
