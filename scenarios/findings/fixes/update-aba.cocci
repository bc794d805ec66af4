// Puts off a PMI that interrupts the update of an event's count until that update is complete.
@@
declarer name DEFINE_PER_CPU;
typedef bool;
@@
+static DEFINE_PER_CPU(int, update_depth);
+static DEFINE_PER_CPU(bool, update_delayed_pmi);
+
+/* Called with update_depth raised, which keeps the NMI out of the handler. */
+static void x86_pmu_serve_delayed_pmi(void)
+{
+	struct pt_regs regs = {};
+
+	this_cpu_write(update_delayed_pmi, false);
+	perf_fetch_caller_regs(&regs);
+	static_call(x86_pmu_handle_irq)(&regs);
+}
+
 x86_perf_event_update(...)
 {
 ...
 }

@@
@@
+static void x86_pmu_end_update(void)
+{
+	barrier();
+	while (!this_cpu_dec_return(update_depth) && !in_nmi()) {
+		if (!this_cpu_read(update_delayed_pmi))
+			break;
+		this_cpu_inc(update_depth);
+		x86_pmu_serve_delayed_pmi();
+	}
+}
+
 x86_perf_event_update(...)
 {
 ...
 }

@@
expression old, counter, delta;
@@
 x86_perf_event_update(...)
 {
 ...
+	this_cpu_inc(update_depth);
+	barrier();
	old = local64_read(&counter->prev_count);
 ...
	local64_sub(delta, &counter->period_left);
+	x86_pmu_end_update();
 ...
 }

@@
@@
 perf_event_nmi_handler(...)
 {
 ...
+	if (this_cpu_read(update_depth)) {
+		this_cpu_write(update_delayed_pmi, true);
+		return NMI_HANDLED;
+	}
+
	start_clock = sched_clock();
 ...
 }
