// Updates an auto-reload event as if the hardware had never reloaded its counter.
@@
expression drained, records;
@@
__intel_pmu_pebs_last_event(...)
{
<...
- intel_pmu_save_and_restart_reload(drained, records);
+ intel_pmu_save_and_restart(drained);
...>
}
