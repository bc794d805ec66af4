// Cancels a sampling clock's timer when the clock leaves the CPU, even if it is throttled.
@@
@@
 perf_swevent_cancel_hrtimer(...)
 {
 ...
 }
+
+static void perf_swevent_drop_hrtimer(struct perf_event *clock)
+{
+	/* The stop has left the timer running if the group is throttled. */
+	if (is_sampling_event(clock))
+		hrtimer_try_to_cancel(&clock->hw.hrtimer);
+}

@@
identifier f = {cpu_clock_event_del, task_clock_event_del};
identifier event;
@@
 f(struct perf_event *event, ...)
 {
 ...
+	perf_swevent_drop_hrtimer(event);
 }
