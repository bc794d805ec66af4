// Repairs an empty status in the drain's own copy, and not in the record.
@@
expression copy, record, enabled;
@@
intel_pmu_drain_pebs_nhm(...)
{
<...
- copy = record->status = enabled;
+ copy = enabled;
...>
}
