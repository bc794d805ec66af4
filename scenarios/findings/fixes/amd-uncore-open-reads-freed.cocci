// Reads the context under RCU.
@@
expression own, event;
@@
 amd_uncore_event_init(...)
 {
 ...
+	guard(rcu)();
	own =
-	*per_cpu_ptr(pmu->ctx, event->cpu)
+	READ_ONCE(*per_cpu_ptr(pmu->ctx, event->cpu))
	;
 ...
	event->cpu =
-	own->cpu
+	READ_ONCE(own->cpu)
	;
 ...
 }

@@
expression own;
@@
 amd_uncore_ctx_free(...)
 {
 <...
+	WRITE_ONCE(*per_cpu_ptr(pmu->ctx, cpu), NULL);
+	synchronize_rcu();
	kfree(own->events);
 ...>
 }
