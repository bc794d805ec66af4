// Claims the shared registers for this event too.
@@
identifier cpuc, event;
@@
 icl_get_event_constraints(struct cpu_hw_events *cpuc, ..., struct perf_event *event)
 {
 <...
-	return &fixed0_constraint;
+	return intel_shared_regs_constraints(cpuc, event) ?: &fixed0_constraint;
 ...>
 }
