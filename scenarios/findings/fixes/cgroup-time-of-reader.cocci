// Takes the event's own CPU.
@@
identifier event;
@@
 update_cgrp_time_from_event(struct perf_event *event)
 {
 <...
-	this_cpu_ptr(event->cgrp->info)
+	per_cpu_ptr(event->cgrp->info, event->cpu)
 ...>
 }
