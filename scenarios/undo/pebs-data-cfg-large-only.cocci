// Drains before a change of record format only if every PEBS event is a large-PEBS one.
@@
@@
intel_pmu_pebs_enable(...)
{
<...
- intel_pmu_drain_pebs_buffer();
+ intel_pmu_drain_large_pebs(this_cpu_ptr(&cpu_hw_events));
...>
}
