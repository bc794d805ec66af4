// Measures a counter without auto-reload from the 0 that its record leaves, and updates and
// re-arms it only when all snapshots have been applied.
@@
expression event, value;
@@
__setup_pebs_counter_group(...)
{
<...
+ if (!(event->hw.flags & PERF_X86_EVENT_AUTO_RELOAD))
+   local64_set(&event->hw.prev_count, 0);
  if (...) local64_set(&event->hw.prev_count, value);
...>
}

@@
expression event;
@@
- if (is_pebs_counter_event_group(event))
-   static_call(x86_pmu_set_period)(event);
- else
-   intel_pmu_save_and_restart(event);
+ if (!is_pebs_counter_event_group(event))
+   intel_pmu_save_and_restart(event);

@@
iterator name for_each_set_bit;
expression bits, size;
statement S;
@@
__intel_pmu_handle_last_pebs_record(...)
{
...
  for_each_set_bit(bit, bits, size) S
+
+ for_each_set_bit(bit, bits, size) {
+   event = cpuc->events[bit];
+   if (!counts[bit] || !is_pebs_counter_event_group(event))
+     continue;
+   if (!(event->hw.flags & PERF_X86_EVENT_AUTO_RELOAD))
+     intel_pmu_save_and_restart(event);
+ }
...
}
