// Brings PEBS_ENABLE up to date as the handler ends, whatever has stopped a PEBS event in it.
@@
identifier before;
expression cpuc;
statement write;
@@
 handle_pmi_common(...)
 {
 <...
(
-	u64 before = cpuc->pebs_enabled;
|
-	if (before != cpuc->pebs_enabled) write
)
 ...>
 }

@@
expression cpuc;
identifier was_on;
@@
 intel_pmu_handle_irq(...)
 {
+	u64 pebs_enabled = this_cpu_read(cpu_hw_events.pebs_enabled);
 ... when any
	cpuc->enabled = was_on;
+
+	/* Throttling stops PEBS events without writing the MSR. */
+	if (x86_pmu.ds_pebs && pebs_enabled != cpuc->pebs_enabled) {
+		pebs_enabled = was_on ? cpuc->pebs_enabled : 0;
+		wrmsrq(MSR_IA32_PEBS_ENABLE, pebs_enabled);
+	}
 ... when any
 }
