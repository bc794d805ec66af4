// Reads the event's context and CPU once, as values that may change.
@@
expression event;
@@
 \(perf_mmap_rb\|perf_mmap\)(...)
 {
 <...
(
-	event->ctx
+	READ_ONCE(event->ctx)
	->parent_ctx
|
-	event->cpu
+	READ_ONCE(event->cpu)
)
 ...>
 }

@@
identifier event, ctx;
@@
 perf_event_time_now(struct perf_event *event, ...)
 {
	struct perf_event_context *ctx =
-	event->ctx
+	READ_ONCE(event->ctx)
	;
 ...
 }
