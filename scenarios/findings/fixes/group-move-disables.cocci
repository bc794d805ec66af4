// Lets the events of a group that moves to a hardware context keep their state.
@move@
expression event;
@@
-	perf_remove_from_context(event, 0);
+	perf_remove_for_move(event);
	put_pmu_ctx(event->pmu_ctx);
	... when != list_add(...)
	    when any
	get_pmu_ctx(...);

@@
@@
	get_pmu_ctx(...);
-	perf_event__state_init(...);

@@
@@
 perf_remove_from_context(...)
 {
 ...
 }
+
+static void perf_remove_for_move(struct perf_event *event)
+{
+	bool was_on = READ_ONCE(event->state) > PERF_EVENT_STATE_OFF;
+
+	perf_remove_from_context(event, 0);
+	if (was_on)
+		event->state = PERF_EVENT_STATE_INACTIVE;
+}
