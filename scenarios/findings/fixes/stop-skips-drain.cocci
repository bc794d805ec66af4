// Drains waiting records when a PEBS event stops, also if not all events are large-PEBS ones.
@@
typedef bool;
@@
+ static bool intel_pmu_has_pebs_records(struct cpu_hw_events *cpuc)
+ {
+   union arch_pebs_index index;
+
+   if (!x86_pmu.arch_pebs)
+     return cpuc->ds->pebs_index != cpuc->ds->pebs_buffer_base;
+   rdmsrq(MSR_IA32_PEBS_INDEX, index.whole);
+   return index.wr;
+ }
+
  __intel_pmu_pebs_disable(...) { ... }

@@
@@
+ static void intel_pmu_drain_small_pebs(struct cpu_hw_events *cpuc)
+ {
+   /* A record names a counter, so it must not outlive its event's stay there. */
+   int enabled;
+
+   if (cpuc->n_pebs == cpuc->n_large_pebs || cpuc->n_pebs_via_pt)
+     return;
+   enabled = __intel_pmu_quiesce();
+   if (intel_pmu_has_pebs_records(cpuc))
+     intel_pmu_drain_pebs_buffer();
+   __intel_pmu_resume(enabled);
+ }
+
  __intel_pmu_pebs_disable(...)
  {
  ...
  intel_pmu_drain_large_pebs(cpuc);
+ intel_pmu_drain_small_pebs(cpuc);
  ...
  }
