// Keeps the reserved bits of the overflow status.
@@
expression status;
@@
- status &= amd_pmu_global_cntr_mask;
