// Claims NMIs for a short time after the last event has gone, without touching the hardware.
@@
@@
+/* Until then, the PMI of an event that is gone may still arrive. */
+static unsigned long last_pmi_until = INITIAL_JIFFIES;
+
 hw_perf_event_destroy(...)
 {
+	WRITE_ONCE(last_pmi_until, jiffies + msecs_to_jiffies(100));
 ...
 }

@@
@@
 perf_event_nmi_handler(...)
 {
 <...
	if (!atomic_read(&active_events))
-		return NMI_DONE;
+		return time_before(jiffies, READ_ONCE(last_pmi_until));
 ...>
 }
