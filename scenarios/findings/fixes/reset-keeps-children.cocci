// Clears what the children have left, too.
@@
identifier event;
@@
 _perf_event_reset(struct perf_event *event)
 {
+	atomic64_set(&event->child_count, 0);
 ...
 }
