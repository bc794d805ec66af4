// Marks a host's precise event as what it is.
@@
identifier event;
expression masked;
@@
intel_pmu_hw_config(struct perf_event *event)
{
<...
	if (event->attr.precise_ip) {
		...
		if (masked == INTEL_FIXED_VLBR_EVENT)
			return -EINVAL;
+
+		if (!event->attr.exclude_host)
+			event->attr.exclude_guest = 1;
		...
	}
...>
}

// The made-up overflow is for KVM, which passes it on to its guest.
@@
expression event;
@@
x86_pmu_handle_guest_pebs(...)
{
<...
-	!event->attr.precise_ip
+	!event->attr.precise_ip || is_default_overflow_handler(event)
...>
}
