// Does not drain on a CPU whose debug store has been released.
@@
@@
\(intel_pmu_drain_pebs_core\|intel_pmu_drain_pebs_nhm\|intel_pmu_drain_pebs_icl\)(...)
{
<...
- !x86_pmu.pebs_active
+ !x86_pmu.pebs_active || !ds
...>
}
