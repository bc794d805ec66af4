// Makes the first PEBS event of a CPU that comes online write PEBS_DATA_CFG and work out the size.
@@
identifier cpuc;
expression size;
@@
intel_cpuc_prepare(struct cpu_hw_events *cpuc, ...)
{
<...
  cpuc->pebs_record_size = size;
+ cpuc->active_pebs_data_cfg = ~0ULL;
...>
}
