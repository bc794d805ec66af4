// Empties the buffer before the threshold drops to one record.
@@
@@
 intel_pmu_pebs_enable(...)
 {
 <...
+	if (cpuc->n_pebs != cpuc->n_large_pebs && ds->pebs_index != ds->pebs_buffer_base)
+		intel_pmu_drain_pebs_buffer();
	pebs_update_threshold(cpuc);
 ...>
 }
