// An event that could not be scheduled has claimed no counter, so it gives none up.
@@
expression claims, counter;
@@
 intel_put_excl_constraints(...)
 {
 <...
-	claims->state[counter] = INTEL_EXCL_UNUSED;
+	if (!claims->sched_started)
+		claims->state[counter] = INTEL_EXCL_UNUSED;
 ...>
 }
