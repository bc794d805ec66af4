// Makes the handler stop and restart every counter, not branch sampling alone.
@@
@@
amd_pmu_handle_irq(...)
{
<...
(
- amd_brs_disable_all()
+ amd_pmu_disable_all()
|
- amd_brs_enable_all()
+ amd_pmu_enable_all(0)
)
...>
}
