// Refuses the read, as for any other child whose group differs.
@@
typedef bool;
iterator name for_each_sibling_event;
iterator name list_for_each_entry;
identifier ret, event;
@@
+static bool has_stray_children(struct perf_event *first)
+{
+	struct perf_event *member;
+	struct perf_event *child;
+	bool found = false;
+
+	for_each_sibling_event(member, first) {
+		mutex_lock(&member->child_mutex);
+		list_for_each_entry(child, &member->child_list, child_list)
+			found |= READ_ONCE(child->group_leader) == child;
+		mutex_unlock(&member->child_mutex);
+	}
+	return found;
+}
+
 static int perf_read_group(...)
 {
 <...
	ret = event->read_size;
+	/* Only now, as an exec can come at any time during the read. */
+	if (leader->attr.remove_on_exec && has_stray_children(leader))
+		ret = -ECHILD;
 ...>
 }
