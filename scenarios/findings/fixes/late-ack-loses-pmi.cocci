// Unmasks the LVTPC after the overflows are cleared, but before the counters run again.
@@
statement unmask;
@@
 intel_pmu_handle_irq(...)
 {
 <...
(
	if (
-	    mid_ack
+	    mid_ack || late_ack
	   ) unmask
|
-	intel_bts_enable_local();
-	if (late_ack) unmask
+	intel_bts_enable_local();
)
 ...>
 }
