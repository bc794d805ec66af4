// Notes that a drain is under way. An inner drain then leaves alone a counter that the records
// in hand have reloaded or left past its overflow, or that their snapshots have yet to update.
@@
declarer name DEFINE_PER_CPU;
@@
  get_next_pebs_record_by_bit(...) { ... }
+
+ static DEFINE_PER_CPU(int, pebs_draining);

@@
identifier event, records, now;
@@
intel_pmu_save_and_restart_reload(struct perf_event *event, int records)
{
...
  now = rdpmc(...);
+
+ /* The buffer only looks empty: the outer drain holds the records. */
+ if (!records && this_cpu_read(pebs_draining)) {
+   if (is_pebs_counter_event_group(event))
+     return 0;
+   if ((s64)(now << shift) < (s64)(prev_raw_count << shift))
+     return 0;
+   if ((s64)(now << shift) > 0)
+     return 0;
+ }
...
}

@@
statement S;
@@
\(intel_pmu_drain_pebs_icl\|intel_pmu_drain_arch_pebs\)(...)
{
...
+ this_cpu_inc(pebs_draining);
  for (...; ...; ...) S
  __intel_pmu_handle_last_pebs_record(...);
+ this_cpu_dec(pebs_draining);
...
}

@@
iterator name for_each_set_bit;
statement S, T;
@@
intel_pmu_drain_pebs_nhm(...)
{
...
+ this_cpu_inc(pebs_draining);
  for (...; ...; ...) S
  for_each_set_bit(...) T
+ this_cpu_dec(pebs_draining);
...
}

@@
@@
intel_pmu_drain_pebs_core(...)
{
...
+ this_cpu_inc(pebs_draining);
  __intel_pmu_pebs_events(...);
+ this_cpu_dec(pebs_draining);
...
}
