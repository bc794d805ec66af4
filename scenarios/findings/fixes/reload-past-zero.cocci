// When a record has reloaded a counter that was last read past its overflow, measures from the
// overflow, so that what was counted beyond it is not taken back.
@@
identifier count;
@@
intel_pmu_save_and_restart_reload(..., int count)
{
...
+ if (count && old > 0)
+   old = 0;
  local64_add(...);
...
}

// Without auto-reload, the record sets the counter back to 0.
@@
identifier event, now, old;
expression delta;
@@
x86_perf_event_update(struct perf_event *event)
{
...
+ if (event->attr.precise_ip && now < old && !(old >> (x86_pmu.cntval_bits - 1)))
+   old = 0;
  delta = (now << shift) - (old << shift);
...
}
