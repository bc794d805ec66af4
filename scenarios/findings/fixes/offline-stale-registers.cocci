// Makes each register agree with its copy again.
@@
identifier cpu;
@@
 intel_pmu_cpu_starting(int cpu)
 {
 ...
 init_debug_store_on_cpu(cpu);
+	i = X86_PMC_IDX_MAX;
+	while (i--) {
+		if (cpuc->cfg_c_val[i])
+			__intel_pmu_update_event_ext(i, cpuc->cfg_c_val[i]);
+		intel_pmu_config_acr(i, 0, 0);
+	}
 ...
 }
