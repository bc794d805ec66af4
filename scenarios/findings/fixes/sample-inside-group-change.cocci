// Keeps a group's PMU disabled while a member joins or leaves it.
@@
identifier e;
@@
 __perf_remove_from_context(struct perf_event *e, ...)
 {
+	bool grouped = e->group_leader->nr_siblings;
 ...
+	if (grouped)
+		perf_pmu_disable(e->pmu_ctx->pmu);
	__event_disable(...);
	if (...) perf_group_detach(e);
+	if (grouped)
+		perf_pmu_enable(e->pmu_ctx->pmu);
 ...
 }

@@
expression event;
@@
+	perf_pmu_disable(event->pmu_ctx->pmu);
	add_event_to_ctx(event, ...);
	ctx_resched(...);
+	perf_pmu_enable(event->pmu_ctx->pmu);

// A disabled member of a group that may be running has to join it on that group's CPU.
@@
expression event;
@@
 perf_install_in_context(...)
 {
 <...
-	__perf_effective_state(event)
+	event->group_leader->state
 ...>
 }

// IBS samples on while its PMU is disabled, so a sample takes its size from the list that it walks.
@@
expression total, event;
@@
 __perf_event_header_size(...)
 {
 ...
-	if (...) total += event->read_size;
 ...
 }

@@
identifier data, event;
expression wanted;
@@
 perf_prepare_sample(struct perf_sample_data *data, struct perf_event *event, ...)
 {
 ...
	__perf_event_header__init_id(data, event, wanted);
+	if (wanted & PERF_SAMPLE_READ) {
+		int members = list_count_nodes(&event->group_leader->sibling_list);
+
+		data->dyn_size += __perf_event_read_size(event->attr.read_format, members);
+		data->sample_flags |= PERF_SAMPLE_READ;
+	}
 ...
 }

@@
expression leader;
@@
 perf_output_read_group(...)
 {
 <...
-	leader->nr_siblings
+	list_count_nodes(&leader->sibling_list)
 ...>
 }
