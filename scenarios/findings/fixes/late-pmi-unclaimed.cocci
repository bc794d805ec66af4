// Gives Intel's handler a window for late NMIs as AMD's has, and opens AMD's when it has to wait.
@@
declarer name DEFINE_PER_CPU;
typedef u64;
@@
+/* Until then, an NMI without a cause may be the PMI of a served overflow. */
+static DEFINE_PER_CPU(u64, late_pmi_until);
+
+/* The counter's next user may clear the overflow before its PMI arrives. */
+static void intel_pmu_expect_pmi(struct perf_event *event)
+{
+	if (local64_read(&event->hw.period_left) > 0)
+		return;
+	this_cpu_write(late_pmi_until, local_clock() + 100 * NSEC_PER_MSEC);
+}
+
 intel_pmu_disable_event(...)
 {
 ...
 }

@@
identifier f = {intel_pmu_del_event, intel_pmu_set_period};
identifier event;
@@
 f(struct perf_event *event)
 {
+	intel_pmu_expect_pmi(event);
 ...
 }

@@
identifier handled;
@@
+static int intel_pmu_claim_late_pmi(int served)
+{
+	if (!served)
+		return local_clock() < this_cpu_read(late_pmi_until);
+	this_cpu_write(late_pmi_until, local_clock() + 100 * NSEC_PER_MSEC);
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
+	this_cpu_write(perf_nmi_tstamp, perf_nmi_window + jiffies);
 ...>
 }

@@
@@
 #include <linux/kvm_host.h>
+#include <linux/sched/clock.h>

// An overflow whose PMI has outlasted the wait does not stay in the status.
@@
identifier event;
@@
 amd_pmu_del_event(struct perf_event *event)
 {
+	int freed = event->hw.idx;
+
+	if (x86_pmu.version >= 2 && freed >= 0 && !this_cpu_ptr(&cpu_hw_events)->events[freed])
+		amd_pmu_ack_global_status(BIT_ULL(freed));
 ...
 }

// That PMI can also come just before the status is cleared.
@@
iterator name for_each_set_bit;
identifier status;
@@
 amd_pmu_v2_handle_irq(...)
 {
 ...
	status = amd_pmu_get_global_status();
+	for_each_set_bit(idx, cpuc->dirty, X86_PMC_IDX_MAX) {
+		if (!pmu_enabled && !cpuc->events[idx])
+			status &= ~BIT_ULL(idx);
+	}
 ... when any
 }
