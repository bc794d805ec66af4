// Leaves out the guests' time afterwards too.
@@
identifier event, times, now;
typedef u64;
@@
 __perf_event_time_ctx_now(struct perf_event *event, struct perf_time_ctx *times, u64 now)
 {
 ...
+	if (event->attr.exclude_guest)
+		now -= READ_ONCE(times[T_GUEST].time);
	return now + ...;
 }
