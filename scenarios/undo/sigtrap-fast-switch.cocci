// Queues the signal on whichever task is current.
@@
expression owner, work, mode;
@@
__perf_event_overflow(...)
{
<...
  task_work_add(
- owner
+ current
  , work, mode)
...>
}
