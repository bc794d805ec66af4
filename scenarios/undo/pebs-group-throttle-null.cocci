// Empties an event's slot in the per-CPU table when it stops, and fills it when it starts.
@@
expression slot, table;
@@
x86_pmu_stop(...)
{
<...
  __clear_bit(slot, table->active_mask);
+ table->events[slot] = NULL;
...>
}

@@
identifier started;
expression slot, table;
@@
x86_pmu_start(struct perf_event *started, ...)
{
<...
+ table->events[slot] = started;
  __set_bit(slot, table->active_mask);
...>
}
