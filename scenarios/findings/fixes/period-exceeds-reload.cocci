// Uses PEBS auto-reload only for a period that the hardware can reload. Refuses any other period
// to auto counter reload, and to the ioctl of an event that is reloaded already.
@@
typedef bool, u64;
@@
  intel_pmu_is_acr_group(...) { ... }
+
+ static bool intel_pmu_can_reload(struct perf_event *event, u64 period)
+ {
+   /* CFG_C has 32 bits for the value to reload. */
+   if (x86_pmu.arch_pebs || (event->attr.config2 && intel_pmu_has_acr(event->pmu)))
+     return period && period <= U32_MAX;
+   return period <= x86_pmu.max_period;
+ }

@@
identifier e;
@@
intel_pmu_hw_config(struct perf_event *e)
{
<...
(
  if (e->attr.sample_period > x86_pmu.max_period) return -EINVAL;
+ if (e->attr.config2 && !intel_pmu_can_reload(e, e->attr.sample_period))
+   return -EINVAL;
|
+ if (!intel_pmu_can_reload(e, e->attr.sample_period)) {
+   e->hw.flags &= ~PERF_X86_EVENT_AUTO_RELOAD;
+   e->hw.flags &= ~PERF_X86_EVENT_LARGE_PEBS;
+ }
  if (x86_pmu.pebs_aliases) x86_pmu.pebs_aliases(...);
)
...>
}

@@
identifier event, value;
@@
intel_pmu_check_period(struct perf_event *event, u64 value)
{
+ bool reloads = READ_ONCE(event->hw.flags) & PERF_X86_EVENT_AUTO_RELOAD;
+
+ if (is_acr_event_group(event) && event->attr.config2)
+   reloads = true;
+ if (reloads && !intel_pmu_can_reload(event, value))
+   return -EINVAL;
  return ...;
}
