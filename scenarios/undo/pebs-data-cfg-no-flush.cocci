// Changes the PEBS record format with older records still in the buffer.
@@
@@
intel_pmu_pebs_enable(...)
{
<...
- intel_pmu_drain_pebs_buffer();
...>
}
