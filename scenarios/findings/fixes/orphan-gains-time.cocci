// Brings a member's times up to date before it stops depending on its leader's state.
@@
expression member;
@@
 perf_promote_sibling_to_leader(...)
 {
 ...
+	perf_event_update_time(member);
	member->group_leader = member;
 ...
 }
