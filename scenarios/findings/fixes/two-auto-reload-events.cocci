// Outside the PMI, a drain that has found records also updates the events that had none.
@@
@@
intel_pmu_drain_pebs_nhm(...)
{
... when any
  for (...; ...; ...) { ... }
... when any
+ if (!iregs)
+   intel_pmu_pebs_event_update_no_drain(cpuc, mask);
}

@@
@@
\(intel_pmu_drain_pebs_icl\|intel_pmu_drain_arch_pebs\)(...)
{
... when any
  __intel_pmu_handle_last_pebs_record(...);
... when any
+ if (iregs == &dummy_iregs)
+   intel_pmu_pebs_event_update_no_drain(cpuc, mask);
}
