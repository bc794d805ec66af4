// Brings the guest's clocks up to date if it runs on the event's CPU, and only then.
@has_guests@
typedef bool;
@@
+static bool is_guest_loaded_on(int cpu)
+{
+#ifdef CONFIG_PERF_GUEST_MEDIATED_PMU
+	return per_cpu(guest_ctx_loaded, cpu);
+#else
+	return false;
+#endif
+}
+
 static bool perf_skip_pmu_ctx(...)
 {
 ...
 }

@depends on has_guests@
identifier c, e;
@@
 ctx_time_update_event(struct perf_event_context *c, struct perf_event *e)
 {
 <...
-	update_context_time(c);
+	__update_context_time(c, true);
+	if (is_guest_loaded_on(c->task ? task_cpu(c->task) : e->cpu))
+		__update_context_guest_time(c, true);
 ...>
 }

@depends on has_guests@
identifier e, info;
@@
 update_cgrp_time_from_event(struct perf_event *e)
 {
 <...
-	if (info->active) update_cgrp_time(info, perf_clock());
+	if (info->active) {
+		update_perf_time_ctx(&info->time, perf_clock(), true);
+		if (is_guest_loaded_on(e->cpu))
+			__update_cgrp_guest_time(info, info->time.stamp, true);
+	}
 ...>
 }
