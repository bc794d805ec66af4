// Leaves in each record only the counter that it was counted for, so that finding it again does
// not depend on which events are still enabled.
@@
statement S;
@@
intel_pmu_drain_pebs_nhm(...)
{
<...
(
  if (x86_pmu.intel_cap.pebs_format >= 3) S
+
+ /* Throttling may change pebs_enabled before the second pass. */
+ p->status = pebs_status;
|
  if (pebs_status != (1ULL << bit)) {
+   p->status = 0;
    ...
  }
)
...>
}
