// Moves a clock forwards only, and lets no sample read it before its start is complete.
@@
identifier f = {cpu_clock_event_update, task_clock_event_update};
expression last, event, now;
typedef s64;
@@
 f(...)
 {
 ...
-	last = local64_xchg(&event->hw.prev_count, now);
+	last = local64_read(&event->hw.prev_count);
+
+	/* A sample may bring the clock up to a later time, before or now. */
+	if ((s64)(now - last) <= 0)
+		return;
+	if (local64_cmpxchg(&event->hw.prev_count, last, now) != last)
+		return;
 ...
 }

@@
identifier f = {cpu_clock_event_start, task_clock_event_start};
expression event;
@@
 f(...)
 {
-	event->hw.state = 0;
	local64_set(...);
+	barrier();
+	event->hw.state = 0;
 ...
 }

@@
identifier f = {cpu_clock_event_read, task_clock_event_read};
identifier update = {cpu_clock_event_update, task_clock_event_update};
identifier event;
@@
 f(struct perf_event *event)
 {
 ...
+	if (event->hw.state & PERF_HES_STOPPED)
+		return;
	update(...);
 }

// A stopped clock is not read, so each stop must bring it up to date.
@@
identifier f = {cpu_clock_event_stop, task_clock_event_stop};
identifier event, flags;
statement update;
@@
 f(struct perf_event *event, int flags)
 {
+	bool was_running = !(event->hw.state & PERF_HES_STOPPED);
+
 ...
	if (
-	    flags & PERF_EF_UPDATE
+	    was_running
	   ) update
 }
