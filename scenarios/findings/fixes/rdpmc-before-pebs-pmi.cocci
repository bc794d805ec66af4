// Denies RDPMC to every auto-reload event, not only to those with large PEBS.
@@
@@
x86_pmu_event_init(...)
{
<...
- PERF_X86_EVENT_LARGE_PEBS
+ PERF_X86_EVENT_AUTO_RELOAD
...>
}
