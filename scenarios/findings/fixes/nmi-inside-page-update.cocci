// Writes the user page again if the event's counter or count has changed while it was written.
@@
identifier event;
@@
 perf_event_update_userpage(struct perf_event *event)
 {
+	int index;
+	u64 count;
+	u64 prev;
 ...
+again:
+	index = perf_event_index(event);
+	count = local64_read(&event->count);
+	prev = local64_read(&event->hw.prev_count);
	calc_timer_values(...);
 ...
+
+	/* An interrupt or NMI may have left the page half old and half new. */
+	barrier();
+	if (index != perf_event_index(event))
+		goto again;
+	if (index && count != local64_read(&event->count))
+		goto again;
+	if (index && prev != local64_read(&event->hw.prev_count))
+		goto again;
	preempt_enable();
 ...
 }
