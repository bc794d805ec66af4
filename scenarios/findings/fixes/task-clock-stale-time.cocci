// Starts and stops a task clock at the present time of its context, not at that of its last update.
@@
identifier f = {task_clock_event_start, task_clock_event_stop};
expression event;
@@
 f(...)
 {
 <...
-	event->ctx->time.time
+	task_clock_now(event)
 ...>
 }

@@
typedef u64;
@@
+static u64 task_clock_now(struct perf_event *event)
+{
+	return perf_clock() + READ_ONCE(event->ctx->time.offset);
+}
+
 task_clock_event_start(...)
 {
 ...
 }
