// Disables the PMU of a group that a software member throttles.
@@
identifier event;
iterator name for_each_sibling_event;
statement S;
@@
 perf_event_throttle_group(struct perf_event *event)
 {
 ...
+	if (is_software_event(event))
+		perf_pmu_disable(event->pmu_ctx->pmu);
	perf_event_throttle(...);
	for_each_sibling_event(...) S
+	if (is_software_event(event))
+		perf_pmu_enable(event->pmu_ctx->pmu);
 }
