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

// Takes the note in one step, so that an NMI's new one is not wiped.
@@
identifier event;
expression owner;
@@
 perf_event_wakeup(struct perf_event *event)
 {
 <...
-	kill_fasync(owner, SIGIO, event->pending_kill);
-	event->pending_kill = 0;
+	kill_fasync(owner, SIGIO, xchg(&event->pending_kill, 0) ?: POLL_IN);
 ...>
 }

// Has the outermost writer, which publishes a nested record, wake its reader.
@@
identifier handle;
@@
 perf_output_end(struct perf_output_handle *handle)
 {
+	if (handle->rb->nest > 1 && *perf_event_fasync(handle->event))
+		local_inc(&handle->rb->wakeup);
 ...
 }
