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
identifier f =~ "^perf_prepare_(sample|header)$";
@@
 f(...)
 {
 <...
-	perf_sample_data_size
+	size_with_values
	(...)
 ...>
 }

@@
typedef u32;
@@
+static u32 size_with_values(struct perf_sample_data *sample, struct perf_event *of)
+{
+	int members = list_count_nodes(&of->group_leader->sibling_list);
+	u32 total = perf_sample_data_size(sample, of);
+
+	if (of->attr.sample_type & PERF_SAMPLE_READ)
+		total += __perf_event_read_size(of->attr.read_format, members);
+	return total;
+}
+
 perf_prepare_sample(...)
 {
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
