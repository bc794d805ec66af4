// Spares the upper half of a merged pair along with its lower one.
@@
expression cpuc, i;
@@
 perf_clear_dirty_counters(...)
 {
 ...
	for (...; ...; ...)
+	{
		__clear_bit(cpuc->assign[i], cpuc->dirty);
+		if (is_counter_pair(&cpuc->event_list[i]->hw))
+			__clear_bit(cpuc->assign[i] + 1, cpuc->dirty);
+	}
 ... when any
 }
