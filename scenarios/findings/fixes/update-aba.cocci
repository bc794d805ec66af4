// Puts off a PMI that interrupts the update of an event's count, and sends it again afterwards.
@@
declarer name DEFINE_PER_CPU;
typedef bool;
@@
+static DEFINE_PER_CPU(bool, in_update);
+static DEFINE_PER_CPU(bool, update_delayed_pmi);
+static DEFINE_PER_CPU(bool, update_resent_pmi);
+
+static void x86_pmu_end_update(void)
+{
+	barrier();
+	this_cpu_write(in_update, false);
+	if (this_cpu_read(update_delayed_pmi) && !in_nmi()) {
+		__apic_send_IPI(smp_processor_id(), NMI_VECTOR);
+		this_cpu_write(update_resent_pmi, true);
+		this_cpu_write(update_delayed_pmi, false);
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
+	this_cpu_write(in_update, true);
+	barrier();
	old = local64_read(&counter->prev_count);
 ...
	local64_sub(delta, &counter->period_left);
+	x86_pmu_end_update();
 ...
 }

@@
identifier handled;
@@
 perf_event_nmi_handler(...)
 {
 ...
+	if (this_cpu_read(in_update)) {
+		this_cpu_write(update_delayed_pmi, true);
+		return NMI_HANDLED;
+	}
+
	start_clock = sched_clock();
 ...
+	if (this_cpu_xchg(update_resent_pmi, false) || this_cpu_read(update_delayed_pmi))
+		handled = handled ?: NMI_HANDLED;
	return handled;
 }
