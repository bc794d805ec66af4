// Handles each record of a snapshot group where it stands in the buffer, looking ahead to learn
// whether it is its event's last.
@@
typedef bool, u64;
@@
  intel_pmu_pebs_event_update_no_drain(...) { ... }
+
+ static bool pebs_record_follows(void *at, void *top, int bit)
+ {
+   unsigned int size;
+   u64 counters;
+   void *next = at;
+
+   while (next < top) {
+     struct arch_pebs_header *header = next;
+     struct arch_pebs_basic *arch = next + sizeof(*header);
+     struct pebs_basic *basic = next;
+
+     size = x86_pmu.arch_pebs ? header->size : basic->format_size;
+     if (x86_pmu.arch_pebs)
+       counters = header->basic ? arch->applicable_counters : 0;
+     else
+       counters = basic->applicable_counters;
+     if (!size)
+       break;
+     if (next != at && (counters & BIT_ULL(bit)))
+       return true;
+     next += size;
+   }
+   return false;
+ }

@@
identifier record;
statement S;
@@
__intel_pmu_handle_pebs_record(..., void *record,
+ void *top,
  u64 pebs_status, ...)
{
<...
+ /* Snapshots hold other events' counts, so their order matters. */
+ if (is_pebs_counter_event_group(event)) {
+   counts[bit]++;
+   last[bit] = NULL;
+   if (pebs_record_follows(record, top, bit))
+     __intel_pmu_pebs_event(cpuc->events[bit], iregs, regs, data, record, setup_sample);
+   else
+     __intel_pmu_pebs_last_event(event, iregs, regs, data, record, counts[bit], setup_sample);
+   continue;
+ }
  if (counts[bit]++) S
...>
}

@@
expression a, b, c, record, status, d, e, f;
@@
- __intel_pmu_handle_pebs_record(a, b, c, record, status, d, e, f);
+ __intel_pmu_handle_pebs_record(a, b, c, record, top, status, d, e, f);

@@
@@
__intel_pmu_handle_last_pebs_record(...)
{
<...
  if (
- !counts[bit]
+ !counts[bit] || !last[bit]
  ) continue;
...>
}
