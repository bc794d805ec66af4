// Makes a slots event a topdown one as its first metric is scheduled in, not as that is opened.
@@
symbol leader;
@@
intel_pmu_hw_config(...)
{
<...
- leader->hw.flags |= PERF_X86_EVENT_TOPDOWN;
...>
}

@@
identifier event;
@@
+ static void intel_pmu_add_metric(struct perf_event *leader)
+ {
+   /* The leader has been added but not started, so it can begin afresh. */
+   if (is_topdown_count(leader))
+     return;
+   leader->hw.flags |= PERF_X86_EVENT_TOPDOWN;
+   local64_set(&leader->hw.period_left, x86_pmu.max_period);
+   local64_set(&leader->hw.prev_count, 0);
+ }
+
  intel_pmu_add_event(struct perf_event *event)
  {
+ if (is_topdown_count(event))
+   intel_pmu_add_metric(event->group_leader);
  ...
  }
