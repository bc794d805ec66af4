// Cancels a sampling clock's timer when the clock leaves the CPU, even if it is throttled.
@@
identifier f = {cpu_clock_event_del, task_clock_event_del};
identifier event;
@@
 f(struct perf_event *event, ...)
 {
 ...
+	/* The stop has left the timer running if the group is throttled. */
+	if (is_sampling_event(event))
+		hrtimer_try_to_cancel(&event->hw.hrtimer);
 }
