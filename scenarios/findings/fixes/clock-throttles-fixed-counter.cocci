// Pauses a running PMU around the stop of a fixed counter, so that FIXED_CTR_CTRL is written.
@@
@@
 intel_pmu_disable_event(...)
 {
+	int pmu_enabled;
 <...
+	pmu_enabled = __intel_pmu_quiesce();
	intel_pmu_disable_fixed(...);
+	__intel_pmu_resume(pmu_enabled);
 ...>
 }
