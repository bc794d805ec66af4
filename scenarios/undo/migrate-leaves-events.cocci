// Ends the walk over a departing CPU's events once the first has been collected.
@@
@@
__perf_pmu_remove(...)
{
<...
  list_add(...);
+ break;
...>
}
