// Keeps the NMI handler from stopping an event between a last look at it and its enabling.
@@
declarer name DEFINE_PER_CPU;
typedef bool;
@@
+static DEFINE_PER_CPU(bool, amd_pmi_blocked);
+static DEFINE_PER_CPU(bool, amd_pmi_deferred);
+
+static int amd_pmu_handle_irq(struct pt_regs *regs);
+
+static int amd_pmu_handle_or_defer_irq(struct pt_regs *regs)
+{
+	if (!this_cpu_read(amd_pmi_blocked))
+		return amd_pmu_handle_irq(regs);
+	this_cpu_write(amd_pmi_deferred, true);
+	return NMI_HANDLED;
+}
+
 amd_pmu_enable_event(...)
 {
 ...
 }

@@
@@
+static void amd_pmu_serve_deferred_pmi(void)
+{
+	struct pt_regs regs = {};
+
+	this_cpu_write(amd_pmi_blocked, true);
+	this_cpu_write(amd_pmi_deferred, false);
+	perf_fetch_caller_regs(&regs);
+	amd_pmu_handle_irq(&regs);
+	this_cpu_write(amd_pmi_blocked, false);
+}
+
 amd_pmu_enable_event(...)
 {
 ...
 }

@@
expression event;
@@
 amd_pmu_enable_event(...)
 {
-	x86_pmu_enable_event(event);
+	bool enabled = this_cpu_read(cpu_hw_events.enabled);
+
+	/* The handler, which may start events itself, has the PMU disabled. */
+	if (!enabled)
+		return;
+	this_cpu_write(amd_pmi_blocked, true);
+	barrier();
+	if (!(event->hw.state & PERF_HES_STOPPED))
+		x86_pmu_enable_event(event);
+	this_cpu_write(amd_pmi_blocked, false);
+	while (this_cpu_read(amd_pmi_deferred))
+		amd_pmu_serve_deferred_pmi();
 }

@@
identifier pmu;
@@
 struct x86_pmu pmu = {
	.handle_irq =
-		amd_pmu_handle_irq
+		amd_pmu_handle_or_defer_irq
	,
 };
