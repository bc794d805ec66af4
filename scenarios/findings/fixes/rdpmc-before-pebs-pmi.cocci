// Denies RDPMC to every PEBS event, not only to those with large PEBS.
@@
expression event;
@@
x86_pmu_event_init(...)
{
<...
- (event->hw.flags & PERF_X86_EVENT_LARGE_PEBS)
+ event->attr.precise_ip
...>
}
