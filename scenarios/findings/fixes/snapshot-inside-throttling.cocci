// Keeps a member in the snapshots if it is stopped while the rest of its group may still run.
@@
expression counter;
@@
 intel_pmu_disable_event_ext(...)
 {
 ...
+	/* With the PMU running, the group's PEBS event may yet write a record. */
+	if (this_cpu_read(cpu_hw_events.enabled)) {
+		__intel_pmu_update_event_ext(counter, ARCH_PEBS_CNTR_ALLOW);
+		return;
+	}
+
	__intel_pmu_update_event_ext(counter, 0);
 }
