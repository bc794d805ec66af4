// Drops the sign extension that re-arming gives prev_count before the counter is read, so that a
// re-arm in between can never restore the value that the compare-and-swap expects.
@@
expression counter, old;
@@
x86_perf_event_update(...)
{
...
  old = local64_read(&counter->prev_count);
+ while (!local64_try_cmpxchg(&counter->prev_count, &old, old & x86_pmu.cntval_mask)) { }
+ old &= x86_pmu.cntval_mask;
...
}
