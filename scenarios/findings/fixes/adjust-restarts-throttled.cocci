// Stops the event again if it has been throttled before the adjustment restarted it.
@@
identifier event;
expression disable;
@@
 perf_adjust_period(struct perf_event *event, ...)
 {
 <...
	if (disable)
		event->pmu->start(...);
+
+	/* This overflow, or an NMI since, may have throttled its group. */
+	if (disable && READ_ONCE(event->hw.interrupts) == MAX_INTERRUPTS)
+		event->pmu->stop(event, 0);
 ...>
 }
