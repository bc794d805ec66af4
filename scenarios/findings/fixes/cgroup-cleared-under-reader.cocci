// Reads the pointer once.
@@
identifier event, cpuctx;
@@
 perf_cgroup_match(struct perf_event *event)
 {
	struct perf_cpu_context *cpuctx = ...;
+	struct perf_cgroup *own = READ_ONCE(event->cgrp);
 <...
-	event->cgrp
+	own
 ...>
 }
