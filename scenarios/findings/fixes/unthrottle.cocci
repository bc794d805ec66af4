// Restarts a throttled event from a fresh period, and a task clock from the present.
@@
expression event;
@@
perf_event_unthrottle(...)
{
<...
- event->pmu->start(event, 0);
+ {
+   if (!is_software_event(event))
+     event->pmu->stop(event, PERF_EF_UPDATE);
+   event->pmu->start(event, is_software_event(event) ? 0 : PERF_EF_RELOAD);
+ }
...>
}

@@
identifier event;
expression baseline, start;
@@
task_clock_event_start(struct perf_event *event, ...)
{
<...
  local64_set(baseline,
-             start
+             start + perf_clock() - event->ctx->time.stamp
             );
...>
}
