// Only the CPU's own context carries the cgroup's clock.
@@
expression cpuctx;
identifier ctx;
@@
 ctx_sched_in(struct perf_event_context *ctx, ...)
 {
 <...
+	if (!ctx->task)
	perf_cgroup_set_timestamp(cpuctx, false);
 ...>
 }
