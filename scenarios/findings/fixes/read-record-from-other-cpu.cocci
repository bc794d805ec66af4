// Writes the record on the ring's own CPU.
@@
identifier child, task;
@@
+struct exited_child {
+	struct perf_event *event;
+	struct task_struct *owner;
+};
+
+static int write_read_record(void *info)
+{
+	struct exited_child *exited = info;
+
+	perf_event_read_event(exited->event, exited->owner);
+	return 0;
+}
+
+static void write_read_record_on_cpu(struct perf_event *event, struct task_struct *owner)
+{
+	struct exited_child exited = { event, owner };
+
+	if (event->cpu >= 0)
+		cpu_function_call(event->cpu, write_read_record, &exited);
+}
+
 sync_child_event(struct perf_event *child, struct task_struct *task)
 {
 <...
-	perf_event_read_event(child, task);
+	write_read_record_on_cpu(child, task);
 ...>
 }
