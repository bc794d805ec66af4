// Lets only the event that has mapped a ring write its user page.
@@
identifier event, rb;
@@
 perf_event_update_userpage(struct perf_event *event)
 {
 ...
	if (
-	    !rb
+	    !rb || !refcount_read(&event->mmap_count)
	   )
		goto unlock;
 ...
 }

@@
expression event;
@@
 perf_mmap_rb(...)
 {
 ... when any
-	perf_event_update_userpage(event);
 ...
	refcount_set(&event->mmap_count, 1);
+	perf_event_update_userpage(event);
 ...
 }
