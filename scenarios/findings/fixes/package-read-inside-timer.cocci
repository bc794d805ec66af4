// RAPL's timer holds a lock already, which a read only has to take too.
@@
identifier event;
@@
 rapl_pmu_event_read(struct perf_event *event)
 {
+	struct rapl_pmu *owner = event->pmu_private;
+	unsigned long irq_flags;
+
+	raw_spin_lock_irqsave(&owner->lock, irq_flags);
	rapl_event_update(event);
+	raw_spin_unlock_irqrestore(&owner->lock, irq_flags);
 }

@@
declarer name DEFINE_RAW_SPINLOCK;
@@
+/* Any CPU of a package may update its events. */
+static DEFINE_RAW_SPINLOCK(uncore_update_lock);
+
 void uncore_perf_event_update(...)
 {
+	unsigned long irq_flags;
 ...
	int shift;
+
+	raw_spin_lock_irqsave(&uncore_update_lock, irq_flags);
 ...
	local64_add(...);
+	raw_spin_unlock_irqrestore(&uncore_update_lock, irq_flags);
 }
