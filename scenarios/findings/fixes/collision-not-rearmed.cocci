// Re-arms a counter without auto-reload whose only record was lost in a collision.
@@
expression bit;
statement S;
@@
intel_pmu_drain_pebs_nhm(...)
{
<...
  if (error[bit]) S
+
+ if (!counts[bit] && !(event->hw.flags & PERF_X86_EVENT_AUTO_RELOAD))
+   intel_pmu_save_and_restart(event);
...>
}
