// Serves a metrics overflow only for a topdown group, and through its slots event.
@@
@@
+ static void intel_pmu_metrics_overflow(struct perf_event *slots)
+ {
+   if (slots && is_topdown_count(slots))
+     static_call(intel_pmu_update_topdown_event)(slots, NULL);
+ }
+
  x86_pmu_handle_guest_pebs(...) { ... }

@@
@@
- static_call(intel_pmu_update_topdown_event)(NULL, NULL);
+ intel_pmu_metrics_overflow(cpuc->events[INTEL_PMC_IDX_FIXED_SLOTS]);
