// Waits on the context's lock for an event that is active on no CPU, instead of giving up.
@@
expression cpu;
@@
 perf_event_read(...)
 {
 <...
	if ((unsigned)cpu >= nr_cpu_ids)
-		return 0;
+	{
+		/* It is being scheduled out, under ctx->lock. */
+		state = PERF_EVENT_STATE_INACTIVE;
+		goto again;
+	}
 ...>
 }
