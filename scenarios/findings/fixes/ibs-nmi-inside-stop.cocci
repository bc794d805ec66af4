// A handler that interrupts a stop leaves the sampler off, and the count final. One that
// interrupts the restart of a throttled event stops it again.
@@
identifier ibs;
statement restart;
@@
 perf_ibs_handle_irq(struct perf_ibs *ibs, ...)
 {
 ...
 out:
+	if (throttle)
+		perf_ibs_stop(event, 0);
+	if (test_bit(IBS_STOPPING, pcpu->state)) {
+		perf_ibs_disable_event(ibs, hwc, 0);
+		hwc->state |= PERF_HES_UPTODATE;
+		throttle = 1;
+	}
 if (!throttle) restart
 ...
 }
