// Remembers which armed PEBS counters the handler has acknowledged, and gives them a record that
// names no counter. Leaves the load-latency enables out of the test for a lone PEBS event.
@@
@@
  struct cpu_hw_events {
  ...
  u64 pebs_enabled;
+ u64 pebs_acked;
  ...
  };

@@
@@
handle_pmi_common(...)
{
...
  inc_perf_irq_stat();
+ cpuc->pebs_acked |= status & cpuc->pebs_enabled;
...
}

@@
iterator name for_each_set_bit;
@@
+ static void intel_pmu_prune_pebs_acked(struct cpu_hw_events *cpuc)
+ {
+   /* Keep only the counters that are still past their overflow. */
+   u64 acked = cpuc->pebs_acked & cpuc->pebs_enabled & x86_pmu.pebs_events_mask;
+   u64 sign = BIT_ULL(x86_pmu.cntval_bits - 1);
+   int bit;
+
+   cpuc->pebs_acked = 0;
+   for_each_set_bit(bit, (unsigned long *)&acked, X86_PMC_IDX_MAX) {
+     if (!(rdpmc(cpuc->events[bit]->hw.event_base_rdpmc) & sign))
+       cpuc->pebs_acked |= BIT_ULL(bit);
+   }
+ }
+
  intel_pmu_drain_pebs_nhm(...)
  {
  ... when any
  for (...; ...; ...) { ... }
  ... when any
+ if (x86_pmu.intel_cap.pebs_format < 3)
+   intel_pmu_prune_pebs_acked(cpuc);
  }

@@
expression usual, found, p, cpuc;
@@
intel_pmu_drain_pebs_nhm(...)
{
<...
  if (
- usual
+ !found && hweight64(cpuc->pebs_enabled & mask) == 1
  )
    found = p->status =
-   cpuc->pebs_enabled
+   cpuc->pebs_enabled & mask
    ;
+ if (!found) {
+   found = cpuc->pebs_acked & cpuc->pebs_enabled & mask;
+   p->status = found;
+ }
...>
}
