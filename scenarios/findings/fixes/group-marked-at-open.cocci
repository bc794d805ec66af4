// Marks the event that asks for snapshots, and its leader only as the group is scheduled in.
// Drops the count of marked events, which goes wrong whenever a running group is marked.
@@
expression event;
@@
intel_pmu_hw_config(...)
{
<...
- event->group_leader->hw.flags
+ event->hw.flags
  |= PERF_X86_EVENT_PEBS_CNTR
...>
}

@@
identifier event;
statement S;
@@
intel_pmu_add_event(struct perf_event *event)
{
...
- if (is_pebs_counter_event_group(event) || ...) S
+ if ((event->hw.flags & PERF_X86_EVENT_PEBS_CNTR) && is_x86_event(event->group_leader))
+   event->group_leader->hw.flags |= PERF_X86_EVENT_PEBS_CNTR;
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
