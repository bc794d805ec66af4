// Clears the records, and the copy that a drain passes on, when their filter changes.
@@
identifier event;
expression own;
@@
 intel_pmu_lbr_add(struct perf_event *event)
 {
 ...
+	if (own->br_sel != event->hw.branch_reg.reg) {
+		intel_pmu_lbr_reset();
+		own->lbr_stack.nr = 0;
+	}
 own->br_sel = event->hw.branch_reg.reg;
 ...
 }
