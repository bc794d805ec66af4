// Puts off a PMI that arrives while Intel's PMU is disabled until it has been enabled again.
@@
declarer name DEFINE_PER_CPU;
typedef bool;
@@
+static DEFINE_PER_CPU(bool, pmi_blocked);
+static DEFINE_PER_CPU(bool, pmi_deferred);
+
+static int intel_pmu_handle_irq(struct pt_regs *interrupted);
+
+/* A late PMI must not run in the middle of code that has disabled the PMU. */
+static int intel_pmu_handle_or_defer_irq(struct pt_regs *regs)
+{
+	if (!this_cpu_read(pmi_blocked))
+		return intel_pmu_handle_irq(regs);
+	this_cpu_write(pmi_deferred, true);
+	return 1;
+}
+
 intel_pmu_disable_all(...)
 {
 ...
 }

@@
@@
+static void intel_pmu_serve_deferred_pmi(void)
+{
+	struct pt_regs regs = {};
+
+	this_cpu_write(pmi_blocked, true);
+	this_cpu_write(pmi_deferred, false);
+	perf_fetch_caller_regs(&regs);
+	intel_pmu_handle_irq(&regs);
+	this_cpu_write(pmi_blocked, false);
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
+	while (this_cpu_read(pmi_deferred))
+		intel_pmu_serve_deferred_pmi();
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
