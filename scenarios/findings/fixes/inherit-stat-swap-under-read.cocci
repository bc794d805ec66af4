// Reads again if values were exchanged meanwhile.
@@
identifier event;
@@
+static atomic_t stat_swaps_begun;
+static atomic_t stat_swaps_ended;
+
 __perf_event_sync_stat(struct perf_event *event, ...)
 {
 ... when any
+	atomic_inc(&stat_swaps_begun);
	perf_event_update_time(event);
 ... when any
	perf_event_update_userpage(event);
+	atomic_inc(&stat_swaps_ended);
 ... when any
 }

@@
expression event, ret, buf, count;
@@
 perf_read(...)
 {
+	int ended;
 <...
+again:
+	ended = atomic_read(&stat_swaps_ended);
	ret = __perf_read(event, buf, count);
+	if (event->attr.inherit && atomic_read(&stat_swaps_begun) != ended) {
+		cpu_relax();
+		goto again;
+	}
 ...>
 }
