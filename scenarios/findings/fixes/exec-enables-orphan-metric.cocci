// Leaves it in its error state, as the ioctl does.
@@
identifier event;
@@
 event_enable_on_exec(struct perf_event *event, ...)
 {
 ...
+	if ((event->event_caps & PERF_EV_CAP_SIBLING) && event->group_leader == event)
+		return 0;
	perf_event_set_state(...);
 ...
 }
