// Passes a mask of counters, not their number.
@@
expression cpuc;
@@
  intel_pmu_pebs_event_update_no_drain(cpuc,
- X86_PMC_IDX_MAX
+ cpuc->pebs_enabled
  )
