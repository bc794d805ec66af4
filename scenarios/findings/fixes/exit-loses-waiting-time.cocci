// Brings the child's times up to date first.
@@
identifier child;
@@
 sync_child_event(struct perf_event *child, ...)
 {
 ...
+	raw_spin_lock_irq(&child->ctx->lock);
+	perf_event_update_time(child);
+	raw_spin_unlock_irq(&child->ctx->lock);
 atomic64_add(child->total_time_enabled, ...);
 ...
 }
