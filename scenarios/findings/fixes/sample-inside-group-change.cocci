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
+	u32 total = perf_sample_data_size(sample, of);
+
+	if (of->attr.sample_type & PERF_SAMPLE_READ)
+		total += __perf_event_read_size(of->attr.read_format, members_beside(of));
+	return total;
+}
+
 perf_prepare_sample(...)
 {
 ...
 }

// While a group is being dissolved, each member stands alone.
@@
@@
 perf_output_read_group(...)
 {
 <...
-	event->group_leader
+	leader_in_sample(event)
 ...>
 }

@@
expression leader;
@@
 perf_output_read_group(...)
 {
 <...
-	leader->nr_siblings
+	members_beside(event)
 ...>
 }

@@
iterator name for_each_sibling_event;
@@
 perf_output_read_group(...)
 {
 ...
 for_each_sibling_event(...) {
+	if (is_dissolving(event->group_leader))
+		break;
 ...
 }
 ...
 }

@@
typedef bool;
@@
+static bool is_dissolving(struct perf_event *head)
+{
+	return !(head->attach_state & PERF_ATTACH_GROUP);
+}
+
+static struct perf_event *leader_in_sample(struct perf_event *of)
+{
+	return is_dissolving(of->group_leader) ? of : of->group_leader;
+}
+
+static int members_beside(struct perf_event *of)
+{
+	struct perf_event *head = of->group_leader;
+
+	return is_dissolving(head) ? 0 : list_count_nodes(&head->sibling_list);
+}
+
 perf_output_read_group(...)
 {
 ...
 }

// It may be off its leader's list already.
@@
identifier event;
@@
 perf_event_throttle_group(struct perf_event *event)
 {
 ...
+	if (event->hw.interrupts != MAX_INTERRUPTS)
+		perf_event_throttle(event);
 }
