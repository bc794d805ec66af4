// Turns on again only those migrating events that were on, and before any of them is installed.
@@
expression event;
@@
 __perf_pmu_remove(...)
 {
+	bool was_on;
 <...
+	was_on = READ_ONCE(event->state) > PERF_EVENT_STATE_OFF;
	perf_remove_from_context(event, ...);
+	if (was_on)
+		event->state = PERF_EVENT_STATE_INACTIVE;
 ...>
 }

@@
expression event;
@@
 __perf_pmu_install_event(...)
 {
 ...
-	if (...) event->state = PERF_EVENT_STATE_INACTIVE;
 ...
 }
