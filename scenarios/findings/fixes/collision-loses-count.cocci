// Before format 3, has each record interrupt while there are several PEBS events. A collided record
// is then a counter's last, and the counter's sign says whether it was reloaded.
@@
statement S;
@@
pebs_update_threshold(...)
{
...
  if (cpuc->n_pebs == cpuc->n_large_pebs) S else { ... }
+
+ if (x86_pmu.intel_cap.pebs_format < 3 && cpuc->n_pebs > 1)
+   threshold = cpuc->pebs_record_size + ds->pebs_buffer_base;
...
}

@@
@@
intel_pmu_pebs_add(...)
{
...
  pebs_update_state(...);
+ if (x86_pmu.intel_cap.pebs_format < 3)
+   cpuc->pebs_data_cfg |= PEBS_UPDATE_DS_SW;
...
}

@@
typedef u64;
statement S;
@@
+ static void intel_pmu_count_collision(struct perf_event *event, int own_records)
+ {
+   /* A collided record also names a counter that is only armed. */
+   struct hw_perf_event *hwc = &event->hw;
+
+   if (!(hwc->flags & PERF_X86_EVENT_AUTO_RELOAD))
+     return;
+   if (!(rdpmc(hwc->event_base_rdpmc) & BIT_ULL(x86_pmu.cntval_bits - 1)))
+     return;
+   local64_sub(hwc->sample_period, &hwc->prev_count);
+   if (!own_records)
+     intel_pmu_save_and_restart_reload(event, 0);
+ }
+
  intel_pmu_drain_pebs_nhm(...)
  {
  ...
  u64 mask;
+ u64 collided = 0;
  <...
(
  bit = find_first_bit(...);
+ collided &= ~pebs_status;
+ if (hweight64(pebs_status) > 1)
+   collided |= pebs_status;
|
  if (WARN_ON_ONCE(!event->attr.precise_ip)) S
+
+ if (collided & BIT_ULL(bit))
+   intel_pmu_count_collision(event, counts[bit]);
)
  ...>
  }
