// Reads the pointer once, as one that may change.
@@
identifier ctx, task;
@@
 perf_event_context_sched_out(struct task_struct *task, ...)
 {
   struct perf_event_context *ctx =
-	task->perf_event_ctxp
+	READ_ONCE(task->perf_event_ctxp)
   ;
   ...
 }
