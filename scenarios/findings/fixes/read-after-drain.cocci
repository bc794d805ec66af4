// A drain updates only the events that have records. A second drain finds none, and so updates
// every auto-reload event; a plain member of a snapshot group is then read directly.
@@
identifier event;
@@
intel_pmu_read_event(struct perf_event *event)
{
<...
- intel_pmu_drain_pebs_buffer();
+ {
+   intel_pmu_drain_pebs_buffer();
+   intel_pmu_drain_pebs_buffer();
+   if (!in_nmi() && !event->attr.precise_ip && !is_topdown_count(event))
+     x86_perf_event_update(event);
+ }
...>
}

// An empty architectural buffer updates every counter.
@@
expression cpuc;
@@
  intel_pmu_pebs_event_update_no_drain(cpuc,
-                                      X86_PMC_IDX_MAX
+                                      ~0ULL
                                       )
