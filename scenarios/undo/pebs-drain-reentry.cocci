// Drains the PEBS buffer with the PMU running when an event is stopped.
@@
identifier was_enabled;
@@
intel_pmu_drain_large_pebs(...)
{
<...
- int was_enabled = __intel_pmu_quiesce();
  ...
- __intel_pmu_resume(was_enabled);
...>
}

// The warning that came with the fix would give the bug away.
@@
@@
intel_pmu_drain_pebs_buffer(...)
{
<...
- WARN_ON_ONCE(...);
...>
}
