// Lets events with different branch filters take turns.
@@
typedef bool;
identifier cpuc, event, n;
@@
+static bool branch_filters_differ(struct perf_event *new, struct perf_event **others, int count)
+{
+	while (has_branch_stack(new) && count--) {
+		struct perf_event *other = others[count];
+
+		if (has_branch_stack(other) && other->hw.branch_reg.reg != new->hw.branch_reg.reg)
+			return true;
+	}
+	return false;
+}
+
 collect_event(struct cpu_hw_events *cpuc, struct perf_event *event, ..., int n)
 {
 ...
+	if (branch_filters_differ(event, cpuc->event_list, n))
+		return -EINVAL;
 cpuc->event_list[n] = event;
 ...
 }
