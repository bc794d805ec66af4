// Drains before a plain member of a snapshot group stops.
@@
identifier event;
@@
+ static void intel_pmu_drain_snapshots(struct perf_event *event)
+ {
+   /* Apply the snapshots of a counter before its later value is read. */
+   int enabled;
+
+   if (event->attr.precise_ip || !is_pebs_counter_event_group(event))
+     return;
+   /* The PMI handler drains before it serves any member. */
+   if (in_nmi())
+     return;
+   enabled = __intel_pmu_quiesce();
+   intel_pmu_drain_pebs_buffer();
+   __intel_pmu_resume(enabled);
+ }
+
  intel_pmu_disable_event(struct perf_event *event)
  {
  ...
+ intel_pmu_drain_snapshots(event);
  switch (...) { case INTEL_PMC_IDX_FIXED_BTS: ... }
  ...
  }
