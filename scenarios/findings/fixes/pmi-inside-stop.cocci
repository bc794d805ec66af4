// Leaves an event that is half stopped to the code that is stopping it.
@@
declarer name DEFINE_PER_CPU;
identifier event;
statement stop;
@@
+static DEFINE_PER_CPU(struct perf_event *, being_stopped);
+
 x86_pmu_stop(struct perf_event *event, ...)
 {
+	struct perf_event *outer = this_cpu_read(being_stopped);
 ...
+	if (outer == event)
+		return;
+	this_cpu_write(being_stopped, event);
	if (test_bit(...)) stop
+	this_cpu_write(being_stopped, outer);
 ...
 }

// Such an event may have left pebs_enabled already, but its overflow is still no sample.
@@
expression period, event;
@@
 handle_pmi_common(...)
 {
 <...
+	if (event->attr.precise_ip)
+		continue;
	period = event->hw.last_period;
 ...>
 }
