// Notes at a stop that the threshold has been reached, and claims the next NMI for it.
@@
typedef bool;
declarer name DEFINE_PER_CPU;
@@
+static DEFINE_PER_CPU(bool, bts_pmi_pending);
+
 void intel_pmu_enable_bts(...)
 {
 ...
 }

@@
@@
 intel_pmu_disable_bts(...)
 {
 ...
	update_debugctlmsr(...);
+
+	if (!in_nmi() && cpuc->ds->bts_index >= cpuc->ds->bts_interrupt_threshold)
+		__this_cpu_write(bts_pmi_pending, true);
 ...
 }

@@
identifier event;
@@
 intel_pmu_drain_bts_buffer(...)
 {
 ...
	if (!event)
-		return 0;
+		return in_nmi() && this_cpu_xchg(bts_pmi_pending, false);
 ...
 }

@@
identifier top, base;
@@
 intel_pmu_drain_bts_buffer(...)
 {
 ...
	if (top <= base)
-		return 0;
+		return in_nmi() && this_cpu_xchg(bts_pmi_pending, false);
 ...
 }
