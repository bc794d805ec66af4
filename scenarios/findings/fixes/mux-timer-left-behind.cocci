// Cancels the multiplexing timers of a CPU that goes offline.
@@
identifier cpu;
iterator name list_for_each_entry;
@@
+static void perf_mux_hrtimer_cancel_all(int cpu)
+{
+	struct perf_cpu_pmu_context *cpc;
+	struct pmu *pmu;
+
+	list_for_each_entry(pmu, &pmus, entry) {
+		cpc = *per_cpu_ptr(pmu->cpu_pmu_context, cpu);
+		hrtimer_cancel(&cpc->hrtimer);
+		cpc->hrtimer_active = 0;
+	}
+}
+
 perf_event_exit_cpu_context(int cpu)
 {
 ...
+	perf_mux_hrtimer_cancel_all(cpu);
	mutex_unlock(&pmus_lock);
 }
