// Makes the page's offset fit a sign-extended counter, however prev_count was last stored.
@@
identifier event, page;
expression width;
@@
arch_perf_update_userpage(struct perf_event *event, struct perf_event_mmap_page *page, ...)
{
...
  page->pmc_width = width;
+ if (page->index)
+   page->offset += local64_read(&event->hw.prev_count) -
+                   sign_extend64(local64_read(&event->hw.prev_count), width - 1);
...
}
