// Claims NMIs for a while after IBS has had one, as the driver of the core counters does.
@@
declarer name DEFINE_PER_CPU;
identifier handled;
@@
+static DEFINE_PER_CPU(unsigned long, ibs_nmi_window);
+
 perf_ibs_nmi_handler(...)
 {
 ...
+	if (handled)
+		this_cpu_write(ibs_nmi_window, jiffies + HZ / 10);
+	else if (time_before(jiffies, this_cpu_read(ibs_nmi_window)))
+		return NMI_HANDLED;
 return handled;
 }
