// Walks a CPU's software events with interrupts off, so that none is moved in the list meanwhile.
@@
@@
 do_perf_sw_event(...)
 {
 ...
+	/* Rescheduling an event moves it to the head of the list. */
+	guard(irqsave)();
	rcu_read_lock();
 ...
 }
