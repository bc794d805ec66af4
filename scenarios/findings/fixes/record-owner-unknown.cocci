// Before format 3, gives up auto-reload for PEBS events that meet on a CPU. A counter's sign then
// shows whether a record may be for it, and its count no longer depends on the records.
@@
typedef u64;
@@
+static void intel_pmu_pebs_share(struct cpu_hw_events *cpuc)
+{
+	const int reload = PERF_X86_EVENT_AUTO_RELOAD | PERF_X86_EVENT_LARGE_PEBS;
+	struct debug_store *store = cpuc->ds;
+	int i = cpuc->n_events;
+
+	if (x86_pmu.intel_cap.pebs_format >= 3 || !cpuc->n_pebs)
+		return;
+	intel_pmu_drain_pebs_buffer();
+	while (i--)
+		cpuc->event_list[i]->hw.flags &= ~reload;
+	memset(store->pebs_event_reset, 0, sizeof(store->pebs_event_reset));
+	cpuc->n_large_pebs = 0;
+	pebs_update_threshold(cpuc);
+}
+
 intel_pmu_pebs_add(...)
 {
 ...
+	intel_pmu_pebs_share(cpuc);
	cpuc->n_pebs++;
 ...
 }

@@
@@
+static void intel_pmu_name_wrapped(u64 unnamed, void *base, void *top)
+{
+	/* Any record may be for a counter that has wrapped, but that none names. */
+	u64 sign = BIT_ULL(x86_pmu.cntval_bits - 1);
+	struct pebs_record_nhm *record;
+	int idx = MAX_PEBS_EVENTS;
+	void *next = base;
+
+	while (next < top) {
+		unnamed &= ~get_pebs_status(next);
+		next += x86_pmu.pebs_record_size;
+	}
+	while (idx--) {
+		if ((unnamed & BIT_ULL(idx)) && (rdpmc(idx) & sign))
+			unnamed &= ~BIT_ULL(idx);
+	}
+	while (base < top) {
+		record = base;
+		record->status |= unnamed;
+		base += x86_pmu.pebs_record_size;
+	}
+}
+
 intel_pmu_drain_pebs_nhm(...)
 {
 ... when any
	if (unlikely(base >= top)) { ... }
+
+	if (x86_pmu.intel_cap.pebs_format < 3 && cpuc->n_pebs > 1)
+		intel_pmu_name_wrapped(cpuc->pebs_enabled & mask, base, top);
 ... when any
 }

// Without auto-reload, a counter whose only record has collided must be re-armed.
@@
expression bit;
statement S;
@@
 intel_pmu_drain_pebs_nhm(...)
 {
 <...
	if (error[bit]) S
+
+	if (!counts[bit] && !(event->hw.flags & PERF_X86_EVENT_AUTO_RELOAD))
+		intel_pmu_save_and_restart(event);
 ...>
 }
