// Refuses a member whose group has grown since it was validated.
@@
@@
 struct perf_event {
 ...
	int nr_siblings;
+	int validated_as;
 ...
 };

@@
identifier event;
expression locked;
@@
 perf_try_init_event(..., struct perf_event *event)
 {
 <...
	locked = perf_event_ctx_lock_nested(...);
+	event->validated_as = event->group_leader->nr_siblings + 1;
 ...>
 }

@@
identifier event;
statement S;
@@
 perf_event_validate_size(struct perf_event *event)
 {
 ...
+	if (event->validated_as && event->validated_as <= event->group_leader->nr_siblings)
+		return false;
	if (event == ...) S
 ...
 }
