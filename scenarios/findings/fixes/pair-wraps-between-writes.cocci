// Writes the upper half of a merged pair before the lower one.
@@
expression counter, low, upper, high;
@@
-	wrmsrq(counter->event_base, low);
	if (is_counter_pair(counter))
		wrmsrq(upper, high);
+
+	wrmsrq(counter->event_base, low);
