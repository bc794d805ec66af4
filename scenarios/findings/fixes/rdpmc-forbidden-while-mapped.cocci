// Offers no counter while RDPMC is forbidden, and rewrites the pages of running events on a change.
@@
@@
 x86_pmu_event_idx(...)
 {
 ...
+	if (!READ_ONCE(x86_pmu.attr_rdpmc))
+		return 0;
	if (is_metric_idx(...)) return ...; else return ...;
 }

@@
@@
+static void x86_pmu_update_userpages(void *unused)
+{
+	struct cpu_hw_events *own = this_cpu_ptr(&cpu_hw_events);
+	int i = own->n_events;
+
+	while (i--)
+		perf_event_update_userpage(own->event_list[i]);
+}
+
 set_attr_rdpmc(...)
 {
 <...
	x86_pmu.attr_rdpmc = ...;
+	on_each_cpu(x86_pmu_update_userpages, NULL, 1);
 ...>
 }

@@
expression page;
@@
	page->cap_user_rdpmc = ...;
+	if (!READ_ONCE(x86_pmu.attr_rdpmc))
+		page->cap_user_rdpmc = 0;
