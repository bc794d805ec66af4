// Reloads a counter that is restarted after it has wrapped, since nothing else will.
@@
typedef bool, u64;
identifier event, flags;
statement reload;
@@
+static bool x86_pmu_has_wrapped(struct perf_event *event)
+{
+	u64 top = BIT_ULL(x86_pmu.cntval_bits - 1);
+
+	/* Topdown slots count up from zero. */
+	if (!event->hw.event_base || is_topdown_count(event))
+		return false;
+	return !(rdpmc(event->hw.event_base_rdpmc) & top);
+}
+
 x86_pmu_start(struct perf_event *event, int flags)
 {
 ... when any
+	/* The handler passes over a stopped event, but clears its overflow. */
+	if (!(flags & PERF_EF_RELOAD) && x86_pmu_has_wrapped(event)) {
+		x86_pmu_stop(event, PERF_EF_UPDATE);
+		flags |= PERF_EF_RELOAD;
+	}
+
	if (flags & PERF_EF_RELOAD) reload
 ... when any
 }
