// Writes a new page once more on the event's own CPU, where no update can be half done.
@@
identifier event;
@@
+static void perf_write_userpage(void *mapped)
+{
+	perf_event_update_userpage(mapped);
+}
+
 perf_mmap_rb(..., struct perf_event *event, ...)
 {
+	int own_cpu;
 ... when any
	refcount_set(&event->mmap_count, 1);
+	own_cpu = READ_ONCE(event->oncpu);
+	if (own_cpu >= 0)
+		smp_call_function_single(own_cpu, perf_write_userpage, event, 1);
 ...
 }
