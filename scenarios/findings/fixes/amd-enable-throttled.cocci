// Looks at each event again after enabling its counter, and undoes that if an NMI has stopped it.
@@
expression event;
typedef u64;
@@
 amd_pmu_enable_event(...)
 {
	x86_pmu_enable_event(event);
+
+	/* An NMI may have throttled the event just before that write. */
+	barrier();
+	if (event->hw.state & PERF_HES_STOPPED) {
+		u64 value;
+
+		x86_pmu_disable_event(event);
+		value = local64_read(&event->hw.prev_count);
+		wrmsrq(event->hw.event_base, value & x86_pmu.cntval_mask);
+	}
 }

// The stop notes the value that the counter has to go back to.
@@
identifier event;
@@
 amd_pmu_disable_event(struct perf_event *event)
 {
 ...
	if (in_nmi())
+	{
+		/* For amd_pmu_enable_event(), which this may have interrupted. */
+		if (x86_pmu.version < 2)
+			x86_perf_event_update(event);
		return;
+	}
 ...
 }
