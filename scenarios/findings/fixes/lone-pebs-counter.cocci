// Leaves the load-latency enables out of the test for a lone PEBS counter.
@@
expression usual, found, record, cpuc;
@@
 intel_pmu_drain_pebs_nhm(...)
 {
 <...
	if (
-	    usual
+	    !found && hweight64(cpuc->pebs_enabled & mask) == 1
	   )
		found = record->status =
-			cpuc->pebs_enabled
+			cpuc->pebs_enabled & mask
		;
 ...>
 }
