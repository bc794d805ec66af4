// Refuses auto counter reload a period below the one that a counter can be armed with.
@@
identifier e;
@@
intel_pmu_hw_config(struct perf_event *e)
{
<...
+ if (e->attr.config2 && e->attr.sample_period == 1)
+   return -EINVAL;
  if (e->attr.sample_period > x86_pmu.max_period) return -EINVAL;
...>
}

@@
identifier event, value;
@@
intel_pmu_check_period(struct perf_event *event, u64 value)
{
  ...
+ if (is_acr_event_group(event) && event->attr.config2 && value == 1)
+   return -EINVAL;
  return \(intel_pmu_has_bts_period(...) ? -EINVAL : 0\|0\);
}
