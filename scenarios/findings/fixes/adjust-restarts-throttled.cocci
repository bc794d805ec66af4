// Stops the event again if it has been throttled before the adjustment restarted it.
@@
identifier event;
@@
+static void perf_keep_throttled(struct perf_event *restarted)
+{
+	/* This overflow, or an NMI since, may have throttled its group. */
+	if (READ_ONCE(restarted->hw.interrupts) == MAX_INTERRUPTS)
+		restarted->pmu->stop(restarted, 0);
+}
+
 perf_adjust_period(struct perf_event *event, ...)
 {
 <...
	event->pmu->start(...);
+	perf_keep_throttled(event);
 ...>
 }

// The tick has disabled the PMU, but IBS samples on.
@@
expression event;
@@
 perf_adjust_freq_unthr_events(...)
 {
 <...
	event->pmu->start(...);
+	perf_keep_throttled(event);
 ...>
 }
