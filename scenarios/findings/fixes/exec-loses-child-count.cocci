// Adds a running child's count once the child has been stopped.
@@
identifier event, task;
expression is_child;
@@
 perf_event_exit_event(...)
 {
 <...
-	if (is_child) sync_child_event(event, task);
+	if ((is_child) && ctx->task == TASK_TOMBSTONE)
+		sync_child_event(event, task);
 ...>
 }

@@
expression event;
@@
 perf_event_exit_event(...)
 {
 <...
	perf_remove_from_context(event, ...);
+	if (event->parent && (attach_state & PERF_ATTACH_CHILD) && ctx->task != TASK_TOMBSTONE)
+		sync_child_event(event, task);
 ...>
 }
