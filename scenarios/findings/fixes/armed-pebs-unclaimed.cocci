// Claims a PMI whose only status bits are those of PEBS counters.
@@
expression status, counters;
@@
 handle_pmi_common(...)
 {
 ... when any
+	if (!(status & ~(counters & x86_pmu.pebs_capable)))
+		return 1;
	status &= ~(counters & x86_pmu.pebs_capable);
 ... when any
 }
