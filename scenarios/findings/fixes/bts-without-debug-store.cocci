// Refuses the event.
@@
expression event;
@@
 bts_event_init(...)
 {
 <...
+	if (!per_cpu(cpu_hw_events, 0).ds) {
+		bts_event_destroy(event);
+		return -ENOMEM;
+	}
	event->destroy = ...;
 ...>
 }
