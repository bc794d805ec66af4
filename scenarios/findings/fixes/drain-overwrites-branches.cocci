// Keeps the branches that an NMI has read across a drain.
@@
typedef bool, u64;
@@
 struct cpu_hw_events {
 ...
	struct perf_branch_entry lbr_entries[...];
+	u64 kept_nr;
+	u64 kept_hw_idx;
+	struct perf_branch_entry kept_entries[MAX_LBR_ENTRIES];
 ...
 };

@@
@@
+static inline bool keep_branches(void)
+{
+	struct cpu_hw_events *own = this_cpu_ptr(&cpu_hw_events);
+
+	if (!in_nmi() || !own->lbr_users || own->kept_nr || !own->lbr_stack.nr)
+		return false;
+	own->kept_nr = own->lbr_stack.nr;
+	own->kept_hw_idx = own->lbr_stack.hw_idx;
+	memcpy(own->kept_entries, own->lbr_entries, sizeof(own->kept_entries));
+	return true;
+}
+
+static inline void give_back_branches(void)
+{
+	struct cpu_hw_events *own = this_cpu_ptr(&cpu_hw_events);
+
+	own->lbr_stack.nr = own->kept_nr;
+	own->lbr_stack.hw_idx = own->kept_hw_idx;
+	memcpy(own->lbr_entries, own->kept_entries, sizeof(own->kept_entries));
+	own->kept_nr = 0;
+}
+
 intel_pmu_has_bts_period(...)
 {
 ...
 }

@@
identifier f = {intel_pmu_drain_pebs_buffer, handle_pmi_common};
@@
 f(...)
 {
+	bool has_kept;
 <...
+	has_kept = keep_branches();
	static_call(x86_pmu_drain_pebs)(...);
+	if (has_kept)
+		give_back_branches();
 ...>
 }
