// Looks at each counter again after enabling it, and stops one that an NMI has stopped meanwhile.
@@
identifier cpuc, idx;
statement enable;
iterator name for_each_set_bit;
@@
 __amd_pmu_enable_all(...)
 {
 ...
	for_each_set_bit(idx, ...) {
	...
		if (cpuc->events[idx]) enable
+
+		/* An NMI may have throttled the event since the first test. */
+		barrier();
+		if (cpuc->events[idx] && !test_bit(idx, cpuc->active_mask))
+			x86_pmu_disable_event(cpuc->events[idx]);
	}
 }
