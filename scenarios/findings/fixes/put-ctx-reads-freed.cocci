// Holds up the context's release until the function is done with it.
@@
identifier ctx;
statement last, other;
@@
 put_ctx(struct perf_event_context *ctx)
 {
+	rcu_read_lock();
	if (refcount_dec_and_test(...)) last else other
+	rcu_read_unlock();
 }

@@
identifier ctx;
@@
 put_ctx(struct perf_event_context *ctx)
 {
 <...
-	ctx->task == TASK_TOMBSTONE
+	READ_ONCE(ctx->task) == TASK_TOMBSTONE
 ...>
 }
