// Reads each time once, as one that may change.
@@
identifier event;
identifier time = {total_time_enabled, total_time_running};
@@
 __perf_event_read_value(struct perf_event *event, ...)
 {
 <...
-	event->time
+	READ_ONCE(event->time)
 ...>
 }

@@
identifier child;
identifier time = {total_time_enabled, total_time_running};
expression sum;
@@
 __perf_event_read_value(...)
 {
 ...
 struct perf_event *child;
 <...
	sum +=
-	child->time
+	READ_ONCE(child->time)
	;
 ...>
 }
