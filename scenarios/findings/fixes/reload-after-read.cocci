// Takes a step backwards of a counter with auto counter reload for a reload, not a wrap.
@@
typedef u64, s64;
@@
  x86_pmu_disable_event(...) { ... }
+
+ static inline u64 x86_acr_delta(struct perf_event *event, u64 delta)
+ {
+   /* @delta led to prev_count. If it is negative, count from the reload. */
+   struct hw_perf_event *hwc = &event->hw;
+   int sign = x86_pmu.cntval_bits - 1;
+   s64 now;
+
+   if (!(delta >> sign) || !event->attr.config2 || !is_acr_event_group(event))
+     return delta;
+   now = sign_extend64(local64_read(&hwc->prev_count), sign);
+   local64_set(&hwc->period_left, event->hw.sample_period);
+   return max_t(s64, now + hwc->sample_period, 0);
+ }

@@
identifier event;
expression delta;
@@
\(x86_perf_event_update\|intel_perf_event_update_pmc\)(struct perf_event *event, ...)
{
<...
  delta >>= shift;
+ delta = x86_acr_delta(event, delta);
...>
}

@@
@@
intel_pmu_save_and_restart_reload(...)
{
...
+ if (event->attr.config2 && is_acr_event_group(event) && new + count * (s64)period < old)
+   old = -period;
  local64_add(...);
...
}
