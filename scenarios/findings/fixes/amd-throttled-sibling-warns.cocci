// Accepts the overflow of a counter whose event is stopped but still has it.
@@
identifier idx, cpuc;
@@
 amd_pmu_v2_handle_irq(...)
 {
 <...
+	/* A member may have overflowed before its group was throttled. */
+	if (cpuc->events[idx] && !test_bit(idx, cpuc->active_mask)) {
+		handled += !!(status & BIT_ULL(idx));
+		status &= ~BIT_ULL(idx);
+	}
+
	if (!test_bit(idx, cpuc->active_mask))
		continue;
 ...>
 }
