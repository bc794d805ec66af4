// Reads an auto-reload event without draining its records.
@@
@@
intel_pmu_read_event(...)
{
<...
- PERF_X86_EVENT_AUTO_RELOAD
+ 0
...>
}
