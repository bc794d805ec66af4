// A remedy of ours: an event that is bound to a CPU and to no task publishes index 0.
@@
identifier event;
expression unreadable;
@@
x86_pmu_event_idx(struct perf_event *event)
{
...
  if (
-     unreadable
+     unreadable || !(event->attach_state & PERF_ATTACH_TASK)
     ) return 0;
...
}
