// Restarts the PEBS events of snapshot groups when the set of counters to record has grown.
@@
expression wanted;
statement S;
@@
+ static void intel_pmu_restart_snapshots(struct cpu_hw_events *cpuc)
+ {
+   struct perf_event *event;
+   int i = cpuc->n_events;
+
+   /* x86_pmu_enable() restarts an event whose tag does not match. */
+   while (i--) {
+     event = cpuc->event_list[i];
+     if (event->attr.precise_ip && is_pebs_counter_event_group(event))
+       event->hw.last_tag = ~0ULL;
+   }
+ }
+
  intel_pmu_pebs_late_setup(...)
  {
  ...
+ if (wanted & ~cpuc->pebs_data_cfg)
+   intel_pmu_restart_snapshots(cpuc);
  if (wanted & ~cpuc->pebs_data_cfg) S
  ...
  }
