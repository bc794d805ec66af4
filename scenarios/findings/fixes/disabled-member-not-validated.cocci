// Counts the disabled members too when a group is validated.
@@
expression member;
@@
 collect_events(...)
 {
 <...
-	member->state <= PERF_EVENT_STATE_OFF
+	is_left_out(member, cpuc->is_fake)
 ...>
 }

@@
expression member;
@@
 uncore_collect_events(...)
 {
 <...
-	member->state <= PERF_EVENT_STATE_OFF
+	is_left_out(member, uncore_box_is_fake(box))
 ...>
 }

@@
typedef bool;
@@
+static inline bool is_left_out(struct perf_event *member, bool validates)
+{
+	return member->state < (validates ? PERF_EVENT_STATE_OFF : PERF_EVENT_STATE_INACTIVE);
+}
+
 intel_pmu_has_bts(...)
 {
 ...
 }
