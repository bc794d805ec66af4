// Asks for the signal again if it has gone out while the sample was written.
@@
identifier event;
@@
 __perf_event_overflow(struct perf_event *event, ...)
 {
 ...
 READ_ONCE(event->overflow_handler)(...);
+	if (!event->pending_kill && is_default_overflow_handler(event))
+		event->pending_kill = POLL_IN;
 ...
 }
