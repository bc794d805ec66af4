// Clears the count and writes the page where the event runs, or under its context's lock.
@@
typedef bool;
identifier event;
@@
+static void perf_reset_here(struct perf_event *was_reset, struct perf_cpu_context *cpuctx,
+				struct perf_event_context *ctx, void *done)
+{
+	local64_set(&was_reset->count, 0);
+	perf_event_update_userpage(was_reset);
+	*(bool *)done = true;
+}
+
 _perf_event_reset(struct perf_event *event)
 {
+	bool done = false;
+
 ...
-	local64_set(&event->count, 0);
-	perf_event_update_userpage(event);
+	event_function_call(event, perf_reset_here, &done);
+
+	/* Its CPU is offline or its task is gone. */
+	if (!done) {
+		raw_spin_lock_irq(&event->ctx->lock);
+		perf_reset_here(event, NULL, NULL, &done);
+		raw_spin_unlock_irq(&event->ctx->lock);
+	}
 ...
 }
