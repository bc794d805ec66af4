// Takes a dynamic constraint along to the slot of its event's present place in the list.
@@
expression cached, cpuc, idx;
@@
 intel_get_event_constraints(...)
 {
 ...
	cached = cpuc->event_constraint[idx];
+
+	/* x86_pmu_del() moves events down, but not their constraints. */
+	cached = cached ? memmove(&cpuc->constraint_list[idx], cached, sizeof(*cached)) : NULL;
 ... when any
 }
