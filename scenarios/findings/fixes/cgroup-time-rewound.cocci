// Only the CPU's own context carries the cgroup's clock.
@@
expression cpuctx;
identifier ctx;
@@
 ctx_sched_in(struct perf_event_context *ctx, ...)
 {
 <...
-	perf_cgroup_set_timestamp(cpuctx, false);
+	if (!ctx->task)
+		perf_cgroup_set_timestamp(cpuctx, false);
 ...>
 }

// So it must not be stopped while a part of that context runs on.
@@
expression cpuctx, ctx, last, type;
@@
 ctx_sched_out(...)
 {
 <...
-	__ctx_time_update(cpuctx, ctx, last, type);
+	if (ctx->is_active & EVENT_ALL & ~type)
+		__ctx_time_update(cpuctx, ctx, false, type);
+	else
+		__ctx_time_update(cpuctx, ctx, last, type);
 ...>
 }
