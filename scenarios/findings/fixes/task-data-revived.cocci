// Makes new data if the old is on its way out.
@@
identifier data;
@@
 perf_event_alloc_task_data(...)
 {
 <...
+	if (!refcount_inc_not_zero(&data->refcount))
+		goto attach;
	data->global = 1;
-	refcount_inc(&data->refcount);
 ...>
 }
