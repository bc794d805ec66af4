// Leaves out of a reload mask any counter that cannot cause a reload.
@@
iterator name for_each_set_bit;
expression event;
statement S;
@@
intel_pmu_acr_late_setup(...)
{
<...
  event->hw.config1 = 0;
  for_each_set_bit(...) S
+ event->hw.config1 &= hybrid(event->pmu, acr_cause_mask64);
...>
}
