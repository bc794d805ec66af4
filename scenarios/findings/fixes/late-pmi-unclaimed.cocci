// Gives Intel's handler a window for late NMIs as AMD's has, and opens AMD's when it has to wait.
@@
declarer name DEFINE_PER_CPU;
identifier handled;
@@
+/* Until then, an NMI without a cause may be the PMI of a served overflow. */
+static DEFINE_PER_CPU(unsigned long, late_pmi_until) = INITIAL_JIFFIES;
+
+static int intel_pmu_claim_late_pmi(int served)
+{
+	if (!served)
+		return time_before(jiffies, this_cpu_read(late_pmi_until));
+	this_cpu_write(late_pmi_until, jiffies + msecs_to_jiffies(100));
+	return served;
+}
+
 intel_pmu_handle_irq(...)
 {
 ... when any
-	return handled;
+	return intel_pmu_claim_late_pmi(handled);
 }

@@
@@
 amd_pmu_wait_on_overflow(...)
 {
 <...
	udelay(...);
+
+	/* The NMI may outlast the wait, and find its overflow gone. */
+	this_cpu_write(perf_nmi_tstamp, jiffies + perf_nmi_window);
 ...>
 }
