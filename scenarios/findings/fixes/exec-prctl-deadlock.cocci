// Leaves nothing for the locked loop to take off an owner's list.
@@
iterator name list_for_each_entry;
identifier own;
@@
+static struct perf_event *get_owned_exec_event(struct perf_event_context *ctx)
+{
+	struct perf_event *each;
+	struct perf_event *found = NULL;
+
+	mutex_lock(&ctx->mutex);
+	list_for_each_entry(each, &ctx->event_list, event_entry) {
+		if (!each->attr.remove_on_exec || is_kernel_event(each) || !READ_ONCE(each->owner))
+			continue;
+		if (atomic_long_inc_not_zero(&each->refcount)) {
+			found = each;
+			break;
+		}
+	}
+	mutex_unlock(&ctx->mutex);
+	return found;
+}
+
+static void disown_exec_events(struct perf_event_context *ctx)
+{
+	struct perf_event *owned;
+
+	while ((owned = get_owned_exec_event(ctx))) {
+		perf_remove_from_owner(owned);
+		put_event(owned);
+	}
+}
+
 static void perf_event_remove_on_exec(struct perf_event_context *own)
 {
 ...
+	disown_exec_events(own);
	mutex_lock(&own->mutex);
 ...
 }
