// Clears the status bit of a PEBS event that gives up its counter.
@@
identifier event;
@@
intel_pmu_update(struct perf_event *event)
{
+ if (event->attr.precise_ip && (event->hw.state & PERF_HES_STOPPED))
+   intel_pmu_ack_status(BIT_ULL(event->hw.idx));
  ...
}
