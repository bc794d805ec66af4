// Puts off a PMI that arrives while Intel's PMU is disabled, and sends it again after the enable.
@@
declarer name DEFINE_PER_CPU;
typedef bool;
@@
+static DEFINE_PER_CPU(bool, pmi_blocked);
+static DEFINE_PER_CPU(bool, pmi_deferred);
+static DEFINE_PER_CPU(bool, pmi_resent);
+
+static int intel_pmu_handle_irq(struct pt_regs *interrupted);
+
+/* A late PMI must not run in the middle of code that has disabled the PMU. */
+static int intel_pmu_handle_or_defer_irq(struct pt_regs *regs)
+{
+	bool resent = this_cpu_xchg(pmi_resent, false);
+
+	if (this_cpu_read(pmi_blocked)) {
+		this_cpu_write(pmi_deferred, true);
+		return 1;
+	}
+	return intel_pmu_handle_irq(regs) ?: resent || this_cpu_read(pmi_deferred);
+}
+
 intel_pmu_disable_all(...)
 {
 ...
	intel_pmu_lbr_disable_all();
+	this_cpu_write(pmi_blocked, true);
 }

@@
@@
 intel_pmu_enable_all(...)
 {
 ...
	__intel_pmu_enable_all(...);
+
+	this_cpu_write(pmi_blocked, false);
+	if (this_cpu_read(pmi_deferred)) {
+		__apic_send_IPI(smp_processor_id(), NMI_VECTOR);
+		this_cpu_write(pmi_resent, true);
+		this_cpu_write(pmi_deferred, false);
+	}
 }

@@
identifier pmu;
@@
 struct x86_pmu pmu = {
	.handle_irq =
-		intel_pmu_handle_irq
+		intel_pmu_handle_or_defer_irq
	,
 };
