// Leaves the load-latency enables out of the test for a lone PEBS counter.
@@
identifier state, counters;
expression status, copy;
@@
intel_pmu_drain_pebs_nhm(...)
{
... when any
  counters = x86_pmu.pebs_events_mask;
<...
+ if (!status && hweight64(state->pebs_enabled & counters) == 1)
+   status = copy = state->pebs_enabled & counters;
  if (...) status = copy = state->pebs_enabled;
...>
}
