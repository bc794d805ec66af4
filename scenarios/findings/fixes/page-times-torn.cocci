// Writes the pages again, on the CPU whose NMI may have spoilt them.
@@
identifier event;
statement leave;
iterator name for_each_sibling_event;
@@
 __perf_event_read(...)
 {
 <...
	if (event->state != PERF_EVENT_STATE_ACTIVE) leave
+	if (event->oncpu == smp_processor_id()) {
+		struct perf_event *member;
+
+		perf_event_update_userpage(event);
+		if (data->group) {
+			for_each_sibling_event(member, event)
+				perf_event_update_userpage(member);
+		}
+	}
 ...>
 }
