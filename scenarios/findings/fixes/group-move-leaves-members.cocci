// Stops the members with their leader, if that leaves its context without giving them up.
@@
identifier event, flags;
expression ctx;
@@
 __perf_remove_from_context(struct perf_event *event, ...)
 {
 ...
	unsigned long flags = ...;
 ...
+	/* A task switch finds members only through their leader. */
+	if (event->nr_siblings && !(flags & DETACH_GROUP)) {
+		perf_pmu_disable(event->pmu_ctx->pmu);
+		group_sched_out(event, ctx);
+		perf_pmu_enable(event->pmu_ctx->pmu);
+	}
+
	__event_disable(event, ctx, ...);
 ...
 }
