// With architectural PEBS, gives a reload value only to the members that ask to be reloaded, and
// makes those auto-reload events.
@@
expression event;
@@
intel_pmu_enable_event_ext(...)
{
<...
- is_acr_event_group(event)
+ is_acr_event_group(event) && event->attr.config2
...>
}

@@
expression leader;
@@
  leader->hw.flags |= PERF_X86_EVENT_ACR;
+ if (x86_pmu.arch_pebs && event->attr.precise_ip && event->attr.config2)
+   event->hw.flags |= PERF_X86_EVENT_AUTO_RELOAD;
