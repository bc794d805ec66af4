// Reads the live counter of a snapshot group's PEBS event after its record has been applied.
@@
expression drained;
@@
__intel_pmu_pebs_last_event(...)
{
<...
- static_call(x86_pmu_set_period)(drained);
+ intel_pmu_save_and_restart(drained);
...>
}

// A driver that reads the counter on purpose has first noted the reload. This takes that out.
@@
expression drained;
@@
__setup_pebs_counter_group(...)
{
<...
- if (...) local64_set(&drained->hw.prev_count, 0);
...>
}
