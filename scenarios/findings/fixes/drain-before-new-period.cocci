// Stops the event, which drains its records, while it still has the period that they were taken at.
@@
identifier event;
expression period;
@@
__perf_event_period(struct perf_event *event, ...)
{
<...
+ if (event->state == PERF_EVENT_STATE_ACTIVE) {
+   perf_pmu_disable(event->pmu);
+   event->pmu->stop(event, PERF_EF_UPDATE);
+   perf_pmu_enable(event->pmu);
+ }
  event->attr.sample_period = period;
...>
}
