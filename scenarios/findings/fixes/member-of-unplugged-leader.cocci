// Refuses a group leader that CPU hotplug has taken out of its context.
@@
identifier out;
@@
	if (group_leader->ctx != ...)
		goto out;
+
+	/* A leader whose CPU has been offline never runs again. */
+	if (!(group_leader->attach_state & PERF_ATTACH_CONTEXT)) {
+		err = -ENODEV;
+		goto out;
+	}
