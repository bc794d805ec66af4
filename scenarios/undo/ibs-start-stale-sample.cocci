// Marks a sampler as started while its register still holds the sample from before its stop.
@@
@@
perf_ibs_start(...)
{
<...
- perf_ibs_disable_event(...);
...>
}
