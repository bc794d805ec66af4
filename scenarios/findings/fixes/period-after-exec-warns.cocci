// An event that has left its context has no period to change.
@@
expression event, value;
@@
+	if (READ_ONCE(event->state) > PERF_EVENT_STATE_EXIT)
	event_function_call(event, __perf_event_period, value);
