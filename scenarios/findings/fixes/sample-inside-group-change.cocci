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
