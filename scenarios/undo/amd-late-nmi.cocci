// Disowns an NMI that finds no overflow, however recent the last one was.
@@
@@
amd_pmu_adjust_nmi_window(...)
{
<...
- NMI_HANDLED
+ NMI_DONE
...>
}
