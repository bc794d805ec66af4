// Reads the group before the call chain is taken.
@@
identifier data, event;
expression wanted;
@@
 perf_prepare_sample(struct perf_sample_data *data, struct perf_event *event, ...)
 {
 ...
+	if ((wanted & PERF_SAMPLE_READ) && (wanted & PERF_SAMPLE_CALLCHAIN))
+		read_others_in_group(data, event);
	__perf_event_header__init_id(data, event, wanted);
 ...
 }

@@
iterator name list_for_each_entry;
@@
+static void read_others_in_group(struct perf_sample_data *sample, struct perf_event *own)
+{
+	struct perf_event *head = own->group_leader, *other;
+
+	if (!(own->attr.read_format & PERF_FORMAT_GROUP))
+		return;
+	guard(irqsave)();
+	if (head != own)
+		perf_pmu_read(head);
+	list_for_each_entry(other, &head->sibling_list, sibling_list) {
+		if (other != own)
+			perf_pmu_read(other);
+	}
+	sample->sample_flags |= PERF_SAMPLE_READ;
+}
+
 perf_prepare_sample(...)
 {
 ...
 }
