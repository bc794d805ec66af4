// Lists the event while an exec is still held off.
@@
expression task, event;
@@
+	mutex_lock(&current->perf_event_mutex);
+	list_add_tail(&event->owner_entry, &current->perf_event_list);
+	mutex_unlock(&current->perf_event_mutex);
+
	if (task) {
		up_read(...);
		...
	}
-	mutex_lock(&current->perf_event_mutex);
-	list_add_tail(&event->owner_entry, ...);
-	mutex_unlock(&current->perf_event_mutex);
