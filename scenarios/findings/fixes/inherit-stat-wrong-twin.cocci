// Exchanges each event's values with those of its own twin.
@@
identifier next_ctx;
expression event, other;
iterator name list_for_each_entry;
@@
 perf_event_sync_stat(..., struct perf_event_context *next_ctx)
 {
+	struct perf_event *twin;
 <...
-	__perf_event_sync_stat(event, other);
+	list_for_each_entry(twin, &next_ctx->event_list, event_entry) {
+		if (primary_event_id(twin) == primary_event_id(event))
+			__perf_event_sync_stat(event, twin);
+	}
 ...>
 }
