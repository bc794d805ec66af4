// Applies a record's snapshots only to the group of the event that it is for.
@@
typedef bool;
@@
  intel_perf_event_update_pmc(...) { ... }
+
+ static struct perf_event *pebs_member(struct perf_event *event, int idx)
+ {
+   /* A record also holds counters that have since gone to other events. */
+   struct perf_event *other = this_cpu_ptr(&cpu_hw_events)->events[idx];
+
+   if (!other || other->group_leader != event->group_leader)
+     return NULL;
+   return other;
+ }

@@
@@
  pebs_member(...) { ... }
+
+ static bool pebs_has_metrics(struct perf_event *event, struct pebs_cntr_header *cntr)
+ {
+   struct perf_event *slots = pebs_member(event, INTEL_PMC_IDX_FIXED_SLOTS);
+
+   if (!slots || !is_topdown_count(slots))
+     return false;
+   return cntr->metrics == INTEL_CNTR_METRICS;
+ }

@@
identifier event, cntr;
expression cpuc, idx;
@@
__setup_pebs_counter_group(..., struct perf_event *event, struct pebs_cntr_header *cntr, ...)
{
<...
(
  intel_perf_event_update_pmc(
- cpuc->events[idx]
+ pebs_member(event, idx)
  , ...)
|
- cntr->metrics == INTEL_CNTR_METRICS
+ pebs_has_metrics(event, cntr)
)
...>
}
