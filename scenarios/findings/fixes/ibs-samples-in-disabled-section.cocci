// Starts a sampler only once its PMU is enabled again.
@@
typedef bool, u64;
@@
 struct cpu_perf_ibs {
	struct perf_event *event;
+	bool held;
+	u64 held_config;
	...
 };

@@
expression ibs, hwc, config;
@@
+static void perf_ibs_pmu_disable(struct pmu *pmu)
+{
+	this_cpu_ptr(container_of(pmu, struct perf_ibs, pmu)->pcpu)->held = true;
+}
+
+static void perf_ibs_pmu_enable(struct pmu *pmu)
+{
+	struct perf_ibs *sampler = container_of(pmu, struct perf_ibs, pmu);
+	struct cpu_perf_ibs *own = this_cpu_ptr(sampler->pcpu);
+	u64 held_config = xchg(&own->held_config, 0);
+
+	own->held = false;
+	if (held_config)
+		perf_ibs_enable_event(sampler, &own->event->hw, held_config);
+}
+
 perf_ibs_start(...)
 {
 ...
-	perf_ibs_enable_event(ibs, hwc, config);
+	if (pcpu->held && !in_nmi())
+		pcpu->held_config = config;
+	else
+		perf_ibs_enable_event(ibs, hwc, config);
 ...
 }

@@
statement leave;
@@
 perf_ibs_stop(...)
 {
 ...
+	pcpu->held_config = 0;
	if (test_and_set_bit(...)) leave
 ...
 }

@@
identifier ibs, ret;
@@
 perf_ibs_pmu_init(struct perf_ibs *ibs, ...)
 {
 ...
+	ibs->pmu.pmu_disable = perf_ibs_pmu_disable;
+	ibs->pmu.pmu_enable = perf_ibs_pmu_enable;
	ret = perf_pmu_register(...);
 ...
 }

// A sampler that was running already can throttle a member that the period ioctl has just started.
@@
expression event;
@@
 __perf_event_period(...)
 {
 <...
	perf_event_unthrottle_group(event,
-				    true
+				    !(event->hw.state & PERF_HES_STOPPED)
				   );
 ...>
 }
