// Measures a topdown group from its leader's saved slots alone, and updates all its scheduled
// members at once, stopped or not. Only the leader's first start clears the counter.
@@
identifier event;
expression left;
@@
icl_set_topdown_event_period(struct perf_event *event)
{
<...
- left == x86_pmu.max_period
+ is_slots_event(event) && left == x86_pmu.max_period
...>
}

@@
iterator name for_each_set_bit;
identifier event;
expression idx, other, cpuc;
@@
intel_update_topdown_event(struct perf_event *event, ...)
{
...
- for_each_set_bit(idx, ...)
+ for (idx = INTEL_PMC_IDX_FIXED_SLOTS; idx <= metric_end; idx++)
  {
  ...
  other = cpuc->events[idx];
+ if (!other)
+   continue;
  ...
  }
<...
- __icl_update_topdown_event(event, ...);
...>
}

@@
identifier event, saved = {saved_slots, saved_metric};
@@
\(intel_update_topdown_event\|update_saved_topdown_regs\)(struct perf_event *event, ...)
{
<...
- event->hw.saved
+ event->group_leader->hw.saved
...>
}

// A metric that was off must not share in the rounding of the slots that it has missed.
@@
identifier event;
@@
+ static void intel_pmu_rejoin_metric(struct perf_event *metric)
+ {
+   /* A metric that has missed slots makes its leader start from zero. */
+   struct hw_perf_event *slots = &metric->group_leader->hw;
+
+   if (is_metric_event(metric) && metric->hw.saved_slots != slots->saved_slots)
+     local64_set(&slots->period_left, x86_pmu.max_period);
+ }
+
  intel_pmu_add_event(struct perf_event *event)
  {
+ intel_pmu_rejoin_metric(event);
  ...
  }
