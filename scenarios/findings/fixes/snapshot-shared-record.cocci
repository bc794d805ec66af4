// Writes a counter's reload value into the record, so that applying that again changes nothing.
@@
typedef u64;
@@
  intel_perf_event_update_pmc(...) { ... }
+
+ static void pebs_note_reload(struct perf_event *event, struct pebs_cntr_header *cntr)
+ {
+   /* A shared record is applied once more for each of its other events. */
+   u64 counters = cntr->cntr | (u64)cntr->fixed << INTEL_PMC_IDX_FIXED;
+   u64 own = BIT_ULL(event->hw.idx);
+   u64 *values = (u64 *)(cntr + 1);
+
+   if (!(counters & own))
+     return;
+   values += hweight64(counters & (own - 1));
+   *values = local64_read(&event->hw.prev_count);
+ }

@@
identifier e, cntr;
statement S;
@@
__setup_pebs_counter_group(..., struct perf_event *e, struct pebs_cntr_header *cntr, ...)
{
... when any
  if (e->hw.flags & PERF_X86_EVENT_AUTO_RELOAD) S
+ pebs_note_reload(e, cntr);
... when any
}
