// Writes the page again, on the CPU whose NMI may have spoilt it.
@@
identifier event;
@@
 perf_event_update_time(struct perf_event *event)
 {
 ...
	event->tstamp = ...;
+	if (refcount_read(&event->mmap_count) && READ_ONCE(event->oncpu) == raw_smp_processor_id() &&
+	    event->state == PERF_EVENT_STATE_ACTIVE && is_sampling_event(event))
+		perf_event_update_userpage(event);
 }
