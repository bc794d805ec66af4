// The cgroup's clock runs exactly while the CPU has a cgroup.
@@
expression cpuctx;
identifier ctx;
@@
 perf_cgroup_event_enable(..., struct perf_event_context *ctx)
 {
 ...
	cpuctx->cgrp = perf_cgroup_from_task(...);
+	if (ctx->is_active & EVENT_TIME) {
+		if (!(ctx->is_active & EVENT_FROZEN))
+			update_context_time(ctx);
+		perf_cgroup_set_timestamp(cpuctx, false);
+	}
 }

@@
expression cpuctx;
identifier ctx;
@@
 perf_cgroup_event_disable(..., struct perf_event_context *ctx)
 {
 ...
+	if (ctx->is_active & EVENT_TIME)
+		update_cgrp_time_from_cpuctx(cpuctx, true);
	cpuctx->cgrp = NULL;
 }

@@
@@
+static void update_context_time(struct perf_event_context *context);
+
 static void perf_cgroup_switch(...) { ... when any
 ctx_sched_in(...);
 ... }
