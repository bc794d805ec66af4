// Disables the PMU of the event's group around the period ioctl, not that of the event alone.
@@
expression event;
identifier toggle = {perf_pmu_disable, perf_pmu_enable};
@@
 __perf_event_period(...)
 {
 <...
	toggle(
-	       event->pmu
+	       event->pmu_ctx->pmu
	      );
 ...>
 }
