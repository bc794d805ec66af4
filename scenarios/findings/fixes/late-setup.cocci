// Marks the event that asks for snapshots, and its leader only as the group is scheduled in.
// Drops the count of marked events, which goes wrong whenever a running group is marked.
@@
expression event;
@@
+ static void intel_pmu_ask_for_snapshots(struct perf_event *asker)
+ {
+   /* The leader may be running, so it is marked only by pmu::add(). */
+   if (is_x86_event(asker->group_leader))
+     asker->hw.flags |= PERF_X86_EVENT_PEBS_CNTR;
+ }
+
intel_pmu_hw_config(...)
{
<...
- event->group_leader->hw.flags |= PERF_X86_EVENT_PEBS_CNTR;
+ intel_pmu_ask_for_snapshots(event);
...>
}

@@
identifier event;
iterator name for_each_sibling_event;
statement S;
@@
+ static void intel_pmu_mark_snapshots(struct perf_event *added)
+ {
+   struct perf_event *member;
+
+   if (added != added->group_leader)
+     return;
+   for_each_sibling_event(member, added) {
+     if (is_x86_event(member))
+       added->hw.flags |= member->hw.flags & PERF_X86_EVENT_PEBS_CNTR;
+   }
+ }
+
intel_pmu_add_event(struct perf_event *event)
{
...
- if (is_pebs_counter_event_group(event) || ...) S
+ intel_pmu_mark_snapshots(event);
...
}

@@
expression cpuc;
@@
intel_pmu_del_event(...)
{
...
- if (...) cpuc->n_late_setup--;
...
}

@@
expression cpuc;
@@
intel_pmu_late_setup(...)
{
...
- if (!cpuc->n_late_setup) return;
...
}
