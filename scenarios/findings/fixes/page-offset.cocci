// Makes the page's offset fit a sign-extended counter, however prev_count was last stored.
@@
identifier event, page;
expression width;
@@
 arch_perf_update_userpage(struct perf_event *event, struct perf_event_mmap_page *page, ...)
 {
 ...
	page->pmc_width = width;
+
+	/* User space sign-extends the counter, so the offset must do the same. */
+	if (page->index) {
+		u64 prev = local64_read(&event->hw.prev_count);
+		u64 total = local64_read(&event->count);
+
+		total += atomic64_read(&event->child_count);
+		page->offset = total - sign_extend64(prev, width - 1);
+	}
 ...
 }
