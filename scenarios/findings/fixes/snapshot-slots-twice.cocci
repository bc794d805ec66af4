// Saves a snapshot's slots as counted, and has topdown slots recorded as such even while no
// metric is on.
@@
identifier e;
statement S;
@@
intel_update_topdown_event(struct perf_event *e, ...)
{
...
+ if (val && e && !(e->attr.config1 & INTEL_TD_CFG_METRIC_CLEAR))
+   update_saved_topdown_regs(e, slots, metrics, metric_end);
  if (reset) S
...
}

@@
identifier event, cfg;
statement S;
@@
__intel_pmu_pebs_update_cfg(struct perf_event *event, ..., u64 *cfg)
{
+ if (is_topdown_count(event))
+   *cfg |= PEBS_DATACFG_METRICS;
  if (is_metric_event(event)) S
...
}

// A share that is rounded down anew makes the value fall. Later gains make up for that first.
@@
@@
 struct hw_perf_event {
 ...
	u64 freq_count_stamp;
+	u64 metric_ahead;
 ...
 };

@@
identifier event;
expression now, before;
statement S;
@@
 __icl_update_topdown_event(struct perf_event *event, ...)
 {
 ...
+	before += event->hw.metric_ahead;
+	event->hw.metric_ahead = before - min(before, now);
	if (now > before) S
 }
