// A context with no event left is not scheduled in, so the call is made as for an idle task.
@@
expression ctx;
@@
 event_function(...)
 {
 <...
-	ctx->task != current
+	ctx->task != current || !ctx->nr_events
 ...>
 }
